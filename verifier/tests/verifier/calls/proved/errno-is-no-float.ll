; LangRef: !llvm.errno.tbaa gives the type of errno
declare double @log(double) memory(errnomem: write) nounwind willreturn
!llvm.errno.tbaa = !{!0}
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !5, i64 0}
!2 = !{!3, !3, i64 0}
!3 = !{!"float", !5, i64 0}
!4 = !{!5, !5, i64 0}
!5 = !{!"char", !6, i64 0}
!6 = !{!"root"}
define float @src(double %x, ptr %p) {
  store float 0.0, ptr %p, !tbaa !2
  %r = call double @log(double %x)
  %v = load float, ptr %p, !tbaa !2
  ret float %v
}
define float @tgt(double %x, ptr %p) {
  store float 0.0, ptr %p, !tbaa !2
  %r = call double @log(double %x)
  ret float 0.0
}
