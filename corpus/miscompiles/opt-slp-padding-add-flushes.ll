; report: not searched for
; run: opt -passes=slp-vectorizer -mtriple=x86_64-linux-gnu -mcpu=haswell -slp-threshold=-100
; wrong-on: 22
; right-on: 19
; witness: x=0x00000001, a=b=0; expected lane 0 to be 0.0 or 0x00000002, obtained 0x00000001
; why: a lane with no addition of its own is padded with x + -0.0, which may flush a denormal x
; confirmed-by: proof

define <2 x float> @f(float %x, float %a, float %b) "denormal-fp-math"="preserve-sign,ieee" {
  %sum = fadd float %a, %b
  %twice = fadd float %x, %x
  %low = insertelement <2 x float> poison, float %twice, i32 0
  %more = fadd float %x, %sum
  %r = insertelement <2 x float> %low, float %more, i32 1
  ret <2 x float> %r
}

; The same padding changes the bits of a NaN.
define <2 x float> @g(float %x, float %a, float %b) {
  %sum = fadd float %a, %b
  %low = insertelement <2 x float> poison, float %sum, i32 0
  %r = insertelement <2 x float> %low, float %x, i32 1
  ret <2 x float> %r
}
