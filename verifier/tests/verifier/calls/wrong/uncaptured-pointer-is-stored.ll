; only the after side captures %p
@x = global ptr null
define void @src(ptr captures(none) %p) {
  store ptr poison, ptr @x
  ret void
}
define void @tgt(ptr captures(none) %p) {
  store ptr %p, ptr @x
  ret void
}
