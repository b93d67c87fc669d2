; report: not searched for
; run: llc -mtriple=aarch64-linux-gnu -mattr=+sve2
; wrong-on: 22
; right-on: none
; witness: <0,0x4040000000404000> vscale=1; expected 4.647715e18 0x5e81, obtained 4.611686e18 0x5e80
; why: integers are converted to bfloat through float, so they are rounded twice
; confirmed-by: execution

define <vscale x 2 x bfloat> @f(<vscale x 2 x i64> %v) vscale_range(1,1) {
  %r = uitofp <vscale x 2 x i64> %v to <vscale x 2 x bfloat>
  ret <vscale x 2 x bfloat> %r
}
