; the accesses of @h have the scopes of its call
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
define void @h(ptr %q) {
  store i32 2, ptr %q
  ret void
}
define void @src(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !0
  call void @h(ptr %q), !noalias !0
  ret void
}
define void @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !0
  store i32 2, ptr %q, !noalias !0
  ret void
}
