define i8 @f(ptr %p) {
  %r = load i8, ptr %p, !range !0
  ret i8 %r
}
!0