; LangRef: !noalias on a call says that it does not touch what the scope's accesses do; the inliner makes this
declare void @u()
define i32 @src(ptr %p) {
  store i32 1, ptr %p, !alias.scope !0
  call void @u(), !noalias !0
  %v = load i32, ptr %p, !alias.scope !0
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  store i32 1, ptr %p, !alias.scope !0
  call void @u(), !noalias !0
  ret i32 1
}
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
