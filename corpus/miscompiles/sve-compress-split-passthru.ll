; report: llvm/llvm-project#215772
; run: llc -mtriple=aarch64-linux-gnu -mattr=+sve2
; wrong-on: 22
; right-on: none
; witness: expected 0.0 0x0000000000000000, obtained 2.0 0x4000000000000000
; why: when a compress is split, the pass-through lanes are chosen by the mask and not by the count of its true lanes
; confirmed-by: execution

define <vscale x 4 x double> @f(<vscale x 4 x i1> %a0, <vscale x 4 x double> %v.2, <vscale x 4 x double> %c) {
  %v.3 = call <vscale x 4 x double> @llvm.experimental.vector.compress.nxv4f64(<vscale x 4 x double> %v.2, <vscale x 4 x i1> %a0, <vscale x 4 x double> %c)
  ret <vscale x 4 x double> %v.3
}
declare <vscale x 4 x double> @llvm.experimental.vector.compress.nxv4f64(<vscale x 4 x double>, <vscale x 4 x i1>, <vscale x 4 x double>)
