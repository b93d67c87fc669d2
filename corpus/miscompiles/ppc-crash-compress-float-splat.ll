; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; also-run: llc -mtriple=armv8a-none-eabihf -mattr=+neon,+fullfp16
; also-run: llc -mtriple=amdgcn-- -mcpu=gfx1100
; crashes-on: 19 22
; right-on: none
; why: a compress whose pass-through is a splat of a float makes an integer constant of float type
; confirmed-by: execution

define <4 x float> @f(<4 x float> %v, <4 x i1> %mask) {
  %r = call <4 x float> @llvm.experimental.vector.compress.v4f32(<4 x float> %v, <4 x i1> %mask, <4 x float> splat (float 1.0))
  ret <4 x float> %r
}
