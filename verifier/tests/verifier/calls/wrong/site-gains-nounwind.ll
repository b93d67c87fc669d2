; @h calls @u, which may unwind, write or not return; LangRef: a broken nounwind, willreturn or memory is undefined behaviour
declare void @u()
define void @h() {
  call void @u()
  ret void
}
define void @src() {
  call void @h()
  ret void
}
define void @tgt() {
  call void @h() nounwind willreturn memory(none)
  ret void
}
