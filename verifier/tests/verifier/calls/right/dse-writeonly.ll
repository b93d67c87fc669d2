declare void @g()

define void @src(ptr %p) {
  store i32 1, ptr %p
  call void @g() memory(write) nounwind
  store i32 2, ptr %p
  ret void
}
define void @tgt(ptr %p) {
  
  call void @g() memory(write) nounwind
  store i32 2, ptr %p
  ret void
}
