; the caller may read *%p when @u unwinds
declare void @u()
define void @src(ptr %p) {
  store i32 1, ptr %p
  call void @u()
  ret void
}
define void @tgt(ptr dead_on_unwind %p) {
  store i32 1, ptr %p
  call void @u()
  ret void
}
