; what @h writes is poison once it returns
define void @h(ptr dead_on_return %p) {
  store i32 1, ptr %p
  ret void
}
define i32 @src(ptr %p) {
  call void @h(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  call void @h(ptr %p)
  %v = load i32, ptr %p
  ret i32 7
}
