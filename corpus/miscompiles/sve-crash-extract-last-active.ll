; report: not searched for
; run: llc -mtriple=aarch64-linux-gnu -mattr=+sve2
; crashes-on: 22
; right-on: none
; why: no pattern selects clastb on an unpacked float vector
; confirmed-by: execution

define float @f(<vscale x 2 x i1> %a1, float %a2, <vscale x 2 x float> %v) {
  %v.1 = call float @llvm.experimental.vector.extract.last.active.nxv2f32(<vscale x 2 x float> %v, <vscale x 2 x i1> %a1, float %a2)
  ret float %v.1
}
declare float @llvm.experimental.vector.extract.last.active.nxv2f32(<vscale x 2 x float>, <vscale x 2 x i1>, float)
