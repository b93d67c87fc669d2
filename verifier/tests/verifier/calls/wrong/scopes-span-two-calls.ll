; LLVM applies alias scopes within one call, and clones them when it inlines, so no proof may rest on a clash between two calls
define void @h(ptr %p, ptr %q) {
  %v = load i32, ptr %q, !noalias !0
  store i32 %v, ptr %p, !alias.scope !0
  ret void
}
define i32 @src(ptr %a, ptr %b) {
  call void @h(ptr %a, ptr %b)
  call void @h(ptr %b, ptr %a)
  ret i32 1
}
define i32 @tgt(ptr %a, ptr %b) {
  ret i32 2
}
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
