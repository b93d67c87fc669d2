; @u may touch any type
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !5, i64 0}
!2 = !{!3, !3, i64 0}
!3 = !{!"float", !5, i64 0}
!4 = !{!5, !5, i64 0}
!5 = !{!"char", !6, i64 0}
!6 = !{!"root"}
declare void @u(ptr)
define void @src(ptr %p) {
  call void @u(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @u(ptr %p), !tbaa !0
  ret void
}
