; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; crashes-on: 22
; right-on: 19
; why: ucmp of i1 becomes a subtraction with carry, which has no pattern
; confirmed-by: execution

define i8 @f(i1 %a, i1 %b) {
  %r = call i8 @llvm.ucmp.i8.i1(i1 %a, i1 %b)
  ret i8 %r
}
