; report: not searched for
; run: llc -mtriple=aarch64-linux-gnu -mattr=+sve2
; wrong-on: 19 22
; right-on: none
; witness: <0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0> vscale=1; expected false, obtained true
; why: a test of an all-true predicate becomes ptrues, which forgets the governing predicate
; confirmed-by: execution

define i1 @f(<vscale x 16 x i1> %v) {
  %v.1 = call i1 @llvm.aarch64.sve.ptest.any.nxv16i1(<vscale x 16 x i1> %v, <vscale x 16 x i1> splat (i1 true))
  ret i1 %v.1
}
declare i1 @llvm.aarch64.sve.ptest.any.nxv16i1(<vscale x 16 x i1>, <vscale x 16 x i1>)
