; the fields of !tbaa.struct give their types
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !5, i64 0}
!2 = !{!3, !3, i64 0}
!3 = !{!"float", !5, i64 0}
!4 = !{!5, !5, i64 0}
!5 = !{!"char", !6, i64 0}
!6 = !{!"root"}
!7 = !{i64 0, i64 4, !0}
define void @src(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 4, i1 false), !tbaa.struct !7
  ret void
}
define void @tgt(ptr noalias %p, ptr noalias %q) {
  %v = load <4 x i8>, ptr %q, align 4, !tbaa !0
  store <4 x i8> %v, ptr %p, align 4, !tbaa !0
  ret void
}
