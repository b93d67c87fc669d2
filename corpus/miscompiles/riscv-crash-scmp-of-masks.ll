; report: not searched for
; run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; crashes-on: 22
; right-on: 19
; why: scmp of masks leaves a compare of masks with no pattern
; confirmed-by: execution

define <4 x i16> @f(<4 x i1> %a, <4 x i1> %b) {
  %r = call <4 x i16> @llvm.scmp.v4i16.v4i1(<4 x i1> %a, <4 x i1> %b)
  ret <4 x i16> %r
}
