; report: not searched for
; run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; crashes-on: 22
; right-on: 19
; why: the lowering of a saturating conversion to a mask never ends
; confirmed-by: execution

define <8 x i1> @f(<8 x float> %v) {
  %r = call <8 x i1> @llvm.fptosi.sat.v8i1.v8f32(<8 x float> %v)
  ret <8 x i1> %r
}
