; expect: unknown: the after side adds `speculatable`
; why: a speculatable function has no undefined behaviour
define i8 @src(i8 %x, i8 %y) {
  %r = udiv i8 %x, %y
  ret i8 %r
}
define i8 @tgt(i8 %x, i8 %y) speculatable {
  %r = udiv i8 %x, %y
  ret i8 %r
}
