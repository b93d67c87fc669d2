; report: llvm/llvm-project#185594 is on the same fold
; run: llc -mtriple=x86_64-linux-gnu
; wrong-on: 16 19 22
; right-on: none
; witness: 0x00000000 0x0000007e; expected denormal 1.77e-43 0x0000007e, obtained 0.0 0x00000000
; why: a select, which keeps every bit, becomes maxss, which flushes under DAZ
; confirmed-by: execution

define float @f(float %x, float %y) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %above = fcmp ogt float %x, %y
  %r = select i1 %above, float %x, float %y
  ret float %r
}
