; report: not searched for
; run: llc -mtriple=aarch64-linux-gnu -mattr=+sve2
; crashes-on: 22
; right-on: none
; why: the expansion of maximumnum asks a scalable vector for its length
; confirmed-by: execution

define <vscale x 2 x float> @f(<vscale x 2 x float> %v.1, <vscale x 2 x float> %c) {
  %v.2 = call <vscale x 2 x float> @llvm.maximumnum.nxv2f32(<vscale x 2 x float> %v.1, <vscale x 2 x float> %c)
  ret <vscale x 2 x float> %v.2
}
declare <vscale x 2 x float> @llvm.maximumnum.nxv2f32(<vscale x 2 x float>, <vscale x 2 x float>)
