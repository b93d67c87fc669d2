; the two calls may touch the same memory
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
declare void @u(ptr)
define void @src(ptr %p) {
  call void @u(ptr %p)
  call void @u(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @u(ptr %p), !noalias !0
  call void @u(ptr %p), !alias.scope !0
  ret void
}
