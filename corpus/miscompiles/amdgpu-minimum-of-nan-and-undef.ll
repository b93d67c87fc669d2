; report: no upstream report found
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; wrong-on: 22
; right-on: 16 19
; witness: <0x00000000,0x7fc00000>; expected any quiet NaN, obtained denormal -8.51383e-40 0x8009454f
; why: minimum of a NaN and undef becomes undef
; confirmed-by: reading

define <2 x float> @f(<2 x float> %a0) {
  %v = call <2 x float> @llvm.minimum.v2f32(<2 x float> %a0, <2 x float> <float 0x7FF3913780000000, float undef>)
  ret <2 x float> %v
}

declare <2 x float> @llvm.minimum.v2f32(<2 x float>, <2 x float>)
