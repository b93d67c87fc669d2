declare void @init(ptr initializes((0,4)) captures(none)) memory(argmem: write) nounwind

define void @src(ptr %p) {
  store i32 1, ptr %p
  call void @init(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  
  call void @init(ptr %p)
  ret void
}
