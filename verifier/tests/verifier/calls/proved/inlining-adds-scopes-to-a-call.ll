; @u cannot reach a noalias argument
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
declare void @u()
define void @h(ptr noalias %p) {
  store i32 1, ptr %p
  call void @u()
  ret void
}
define void @src(ptr %p) {
  call void @h(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  store i32 1, ptr %p, !alias.scope !0
  call void @u(), !noalias !0
  ret void
}
