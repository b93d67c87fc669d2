; report: not searched for
; run: llc -mtriple=aarch64-linux-gnu -mattr=+sve2
; wrong-on: 22
; right-on: none
; witness: <0x00000000,0x00000000,0x00000000,0xf428a8bb> vscale=1; expected -5.3450203e31 0xf428a8bb, obtained 0.0 0x00000000
; why: a splice whose second operand is poison becomes its first operand, with no lane moved
; confirmed-by: execution

define float @f(<vscale x 4 x float> %v) {
  %moved = call <vscale x 4 x float> @llvm.vector.splice.right.nxv4f32(<vscale x 4 x float> %v, <vscale x 4 x float> poison, i32 1)
  %r = extractelement <vscale x 4 x float> %moved, i32 0
  ret float %r
}
