; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; crashes-on: 19 22
; right-on: none
; why: a fixed-point product of i1 becomes a double-width product, which has no pattern
; confirmed-by: execution

define i1 @f(i1 %a, i1 %b) {
  %r = call i1 @llvm.smul.fix.sat.i1(i1 %a, i1 %b, i32 0)
  ret i1 %r
}
