; a caller may have stored an int there; LangRef: accesses that alias against their !tbaa are undefined behaviour
define float @src(ptr %p) {
  %v = load float, ptr %p
  ret float %v
}
define float @tgt(ptr %p) {
  %v = load float, ptr %p, !tbaa !0
  ret float %v
}
!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = !{!"root"}
