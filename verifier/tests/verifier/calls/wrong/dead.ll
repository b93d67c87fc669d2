define void @src(ptr  %p) {
  store i32 1, ptr %p
  ret void
}
define void @tgt(ptr dead_on_return %p) {
  store i32 1, ptr %p
  ret void
}
