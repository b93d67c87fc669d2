; both lanes are ints
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !5, i64 0}
!2 = !{!3, !3, i64 0}
!3 = !{!"float", !5, i64 0}
!4 = !{!5, !5, i64 0}
!5 = !{!"char", !6, i64 0}
!6 = !{!"root"}
define <2 x i32> @src(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %a = load i32, ptr %p, !tbaa !0
  %b = load i32, ptr %q, !tbaa !0
  %u = insertelement <2 x i32> poison, i32 %a, i32 0
  %v = insertelement <2 x i32> %u, i32 %b, i32 1
  ret <2 x i32> %v
}
define <2 x i32> @tgt(ptr %p) {
  %v = load <2 x i32>, ptr %p, align 4, !tbaa !0
  ret <2 x i32> %v
}
