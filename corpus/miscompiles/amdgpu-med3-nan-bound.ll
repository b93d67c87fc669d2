; report: not searched for
; run: llc -mtriple=amdgcn-- -mcpu=gfx1100
; wrong-on: 22
; right-on: 19
; witness: <0x00000000,0x3f800000>; expected 1.0 0x3f800000 or any NaN, obtained 0.0 0x00000000
; why: a clamp becomes v_med3 though its upper bound is a NaN, for which v_med3 gives the least operand
; confirmed-by: proof

define <2 x float> @f(<2 x float> %v) {
  %above = call <2 x float> @llvm.maxnum.v2f32(<2 x float> %v, <2 x float> zeroinitializer)
  %r = call <2 x float> @llvm.minnum.v2f32(<2 x float> %above, <2 x float> <float 0x7FF4000000000000, float 0x7FF4000000000000>)
  ret <2 x float> %r
}
