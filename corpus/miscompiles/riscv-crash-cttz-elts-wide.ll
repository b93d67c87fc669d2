; report: not searched for
; run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; crashes-on: 19 22
; right-on: none
; why: the type legalizer cannot expand a count of lanes that is an i128
; confirmed-by: execution

define i128 @f(<2 x i1> %mask) {
  %r = call i128 @llvm.experimental.cttz.elts.i128.v2i1(<2 x i1> %mask, i1 false)
  ret i128 %r
}
