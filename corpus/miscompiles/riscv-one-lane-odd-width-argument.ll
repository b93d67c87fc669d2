; report: not searched for
; run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; wrong-on: 19 22
; right-on: none
; witness: <0> vscale=2; expected 0, obtained -4611686018427387904 0x4000000000000000
; why: the bits above a <1 x i63> argument are taken to extend it, though no caller sees to that
; confirmed-by: execution

define <1 x i63> @f(<1 x i63> %v.5) {
  %v.6 = call <1 x i63> @llvm.smax.v1i63(<1 x i63> %v.5, <1 x i63> <i63 -4611686018427387904>)
  ret <1 x i63> %v.6
}
declare <1 x i63> @llvm.smax.v1i63(<1 x i63>, <1 x i63>)
