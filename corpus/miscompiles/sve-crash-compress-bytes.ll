; report: not searched for
; run: llc -mtriple=aarch64-linux-gnu -mattr=+sve2
; crashes-on: 19 22
; right-on: none
; why: a compress of scalable bytes has no instruction and no expansion
; confirmed-by: execution

define <vscale x 16 x i8> @f(<vscale x 16 x i8> %a0, <vscale x 16 x i1> %a1, <vscale x 16 x i8> %c) {
  %v = call <vscale x 16 x i8> @llvm.experimental.vector.compress.nxv16i8(<vscale x 16 x i8> %a0, <vscale x 16 x i1> %a1, <vscale x 16 x i8> %c)
  ret <vscale x 16 x i8> %v
}
declare <vscale x 16 x i8> @llvm.experimental.vector.compress.nxv16i8(<vscale x 16 x i8>, <vscale x 16 x i1>, <vscale x 16 x i8>)
