; report: llvm/llvm-project#93414 is on the same fold
; run: llc -mtriple=aarch64-linux-gnu
; wrong-on: 19 22
; right-on: none
; witness: 0x0000139a; expected denormal 7.032e-42 0x0000139a, obtained 0.0 0x00000000
; why: a select, which keeps every bit, becomes fminnm, which flushes under FZ
; confirmed-by: execution

define float @f(float nofpclass(nan) %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %below = fcmp olt float %x, 8.0
  %r = select i1 %below, float %x, float 8.0
  ret float %r
}
