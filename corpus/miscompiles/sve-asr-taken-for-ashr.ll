; report: not searched for
; run: opt -passes=instcombine -mtriple=aarch64-linux-gnu -mattr=+sve
; wrong-on: 22
; right-on: 19
; witness: <0,0,0,0,0,0,0,0,0,0,0,1,0,0,0,0> <0,0,0,0,0,0,0,0,0,0,0,0xff,0,0,0,0> vscale=1; expected -1, obtained 0
; why: SVE's shift of x by x is folded to 0 as if it were ashr, though it is defined for any amount
; confirmed-by: proof

define <vscale x 16 x i8> @f(<vscale x 16 x i1> %on, <vscale x 16 x i8> %x) {
  %r = call <vscale x 16 x i8> @llvm.aarch64.sve.asr.u.nxv16i8(<vscale x 16 x i1> %on, <vscale x 16 x i8> %x, <vscale x 16 x i8> %x)
  ret <vscale x 16 x i8> %r
}
