; report: llvm/llvm-project#170486
; run: opt -passes=instcombine
; also-run: opt -mtriple=aarch64 -passes=instcombine
; wrong-on: 22
; right-on: 16 19
; witness: expected 0.0 0x00000000 or -0.0 0x80000000, obtained qNaN 0x7fc00000
; why: nnan on a select says nothing of the arm that is not taken, and the minnum that replaces it gives NaN for a signalling one
; confirmed-by: proof

define float @f(float %x, float %y) {
  %above = fcmp nsz ogt float %x, %y
  %r = select nnan nsz i1 %above, float %y, float %x
  ret float %r
}
