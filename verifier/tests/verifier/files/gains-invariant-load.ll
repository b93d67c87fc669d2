; expect: unknown: the answer depends on whether the after side may add `!invariant.load`
; why: the after side promises that the memory never changes
!0 = !{}
define i8 @src(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt(ptr %p) {
  %v = load i8, ptr %p, !invariant.load !0
  ret i8 %v
}
