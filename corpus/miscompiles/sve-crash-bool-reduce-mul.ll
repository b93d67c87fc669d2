; report: not searched for
; run: llc -mtriple=aarch64-linux-gnu -mattr=+sve2
; crashes-on: 19 22
; right-on: none
; why: the product of a scalable predicate has no expansion
; confirmed-by: execution

define i1 @f(<vscale x 4 x i1> %a0) {
  %v = call i1 @llvm.vector.reduce.mul.nxv4i1(<vscale x 4 x i1> %a0)
  ret i1 %v
}
declare i1 @llvm.vector.reduce.mul.nxv4i1(<vscale x 4 x i1>)
