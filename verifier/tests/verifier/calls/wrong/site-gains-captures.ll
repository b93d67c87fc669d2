; @h keeps its argument
@g = global ptr null
define void @h(ptr %p) {
  store ptr %p, ptr @g
  ret void
}
define void @src(ptr %p) {
  call void @h(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @h(ptr captures(none) %p)
  ret void
}
