; report: not searched for
; run: llc -mtriple=aarch64-linux-gnu -mattr=+sve2
; wrong-on: 19 22
; right-on: none
; witness: <0x00000000,0x00000000> <0xff800001,0x00000000> vscale=1; expected 0.0 0x00000000 or -0.0 0x80000000, obtained qNaN 0xffc00001
; why: nnan on a select says nothing of the arm that is not taken, and fminnm returns a NaN for a signaling one
; confirmed-by: execution

define <vscale x 2 x float> @f(<vscale x 2 x float> %a1, <vscale x 2 x float> %a2) {
  %v.1 = fcmp ule <vscale x 2 x float> %a1, %a2
  %v.2 = select nnan nsz <vscale x 2 x i1> %v.1, <vscale x 2 x float> %a1, <vscale x 2 x float> %a2
  ret <vscale x 2 x float> %v.2
}
