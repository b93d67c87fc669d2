; with %c false, *%p may have any type
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !5, i64 0}
!2 = !{!3, !3, i64 0}
!3 = !{!"float", !5, i64 0}
!4 = !{!5, !5, i64 0}
!5 = !{!"char", !6, i64 0}
!6 = !{!"root"}
define i32 @src(ptr dereferenceable(4) align 4 %p, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr %p, !tbaa !0
  ret i32 %v
b:
  ret i32 2
}
define i32 @tgt(ptr dereferenceable(4) align 4 %p, i1 noundef %c) {
  %v = load i32, ptr %p, !tbaa !0
  %r = select i1 %c, i32 %v, i32 2
  ret i32 %r
}
