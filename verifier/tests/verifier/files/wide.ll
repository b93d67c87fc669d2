; expect: proved
define i1 @src1(fp128 %x, fp128 %y) {
  %a = fneg fp128 %x
  %b = fneg fp128 %y
  %r = fcmp olt fp128 %a, %b
  ret i1 %r
}
define i1 @tgt1(fp128 %x, fp128 %y) {
  %r = fcmp ogt fp128 %x, %y
  ret i1 %r
}

define i1 @src2(x86_fp80 noundef %x, x86_fp80 noundef %y) {
  %s = fmul x86_fp80 %x, %y
  %r = fcmp ogt x86_fp80 %s, %x
  ret i1 %r
}
define i1 @tgt2(x86_fp80 noundef %x, x86_fp80 noundef %y) {
  %s = fmul x86_fp80 %y, %x
  %r = fcmp olt x86_fp80 %x, %s
  ret i1 %r
}

; expect: refuted: value
define i1 @src3(fp128 %x) {
  %r = fcmp oeq fp128 %x, %x
  ret i1 %r
}
define i1 @tgt3(fp128 %x) {
  ret i1 true
}

; expect: unknown: the answer depends on what arithmetic on fp128
define i1 @src4(fp128 noundef %x) {
  %s = fmul fp128 %x, %x
  %r = fcmp olt fp128 %s, zeroinitializer
  ret i1 %r
}
define i1 @tgt4(fp128 noundef %x) {
  ret i1 false
}
