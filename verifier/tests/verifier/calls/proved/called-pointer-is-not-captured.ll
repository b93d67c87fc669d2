; to call a function is neither to write it nor to capture it
define void @src(ptr %f) {
  call void %f()
  ret void
}
define void @tgt(ptr readonly captures(none) %f) {
  call void %f()
  ret void
}
