define void @set(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define void @src(ptr %p) {
  call void @set(ptr %p) 
  ret void
}
define void @tgt(ptr %p) {
  call void @set(ptr %p) memory(none)
  ret void
}
