; the call touches only floats; LangRef: !tbaa describes the accesses of its instruction
declare void @u(ptr)
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  call void @u(ptr %q), !tbaa !0
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}
define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  call void @u(ptr %q), !tbaa !0
  ret i32 1
}
!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = !{!"root"}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !2, i64 0}
