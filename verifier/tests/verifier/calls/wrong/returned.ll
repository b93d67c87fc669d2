declare ptr @id(ptr)

define void @src(ptr %p) {
  call ptr @id(ptr  %p)
  ret void
}
define void @tgt(ptr %p) {
  call ptr @id(ptr returned %p)
  ret void
}
