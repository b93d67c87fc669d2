; @h may be replaced at load time; LangRef: it is dso_preemptable, and the module flag SemanticInterposition makes LLVM honour that
define i32 @h() {
  ret i32 1
}
define i32 @src() {
  %r = call i32 @h()
  ret i32 %r
}
define i32 @tgt() {
  ret i32 1
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
