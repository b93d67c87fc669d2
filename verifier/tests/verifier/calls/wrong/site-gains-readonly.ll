; @h writes through %p; LangRef: a write through a readonly argument is undefined behaviour
define void @h(ptr %p) {
  store i32 1, ptr %p
  ret void
}
define void @src(ptr %p) {
  call void @h(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @h(ptr readonly %p)
  ret void
}
