; @u may write *%p; LangRef: !noalias on a call says that it does not touch what the scope's accesses do
declare void @u(ptr)
define i32 @src(ptr %p) {
  call void @u(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  call void @u(ptr %p), !noalias !0
  %v = load i32, ptr %p, !alias.scope !0
  ret i32 %v
}
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
