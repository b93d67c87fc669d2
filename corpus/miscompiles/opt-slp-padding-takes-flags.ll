; report: not searched for
; run: opt -mtriple=x86_64 -mcpu=haswell -passes=slp-vectorizer -slp-threshold=-100
; wrong-on: 22
; right-on: 19
; witness: 0x7fc00000 0x00000000 0x00000000; expected qNaN 0x7fc00000, obtained poison
; why: a lane that is only copied is padded with x + -0.0, under the nnan of its neighbour
; confirmed-by: proof

define <2 x float> @f(float %x, float %a, float %b) {
  %sum = fadd nnan float %a, %b
  %low = insertelement <2 x float> poison, float %sum, i32 0
  %r = insertelement <2 x float> %low, float %x, i32 1
  ret <2 x float> %r
}
