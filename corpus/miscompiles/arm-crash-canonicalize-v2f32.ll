; report: not searched for
; run: llc -mtriple=armv7a-none-eabihf -mattr=+neon,+vfp4
; crashes-on: 19 22
; right-on: none
; why: no pattern selects canonicalize of a float vector
; confirmed-by: execution

define <2 x float> @f(<2 x float> %v) {
  %v.1 = call <2 x float> @llvm.canonicalize.v2f32(<2 x float> %v)
  ret <2 x float> %v.1
}
declare <2 x float> @llvm.canonicalize.v2f32(<2 x float>)
