; report: not searched for
; run: llc -mtriple=aarch64-linux-gnu -mattr=+sve2
; crashes-on: 19 22
; right-on: none
; why: the type legalizer cannot promote a count of lanes that is an i8
; confirmed-by: execution

define i8 @f(<vscale x 4 x i1> %mask) {
  %r = call i8 @llvm.experimental.cttz.elts.i8.nxv4i1(<vscale x 4 x i1> %mask, i1 false)
  ret i8 %r
}
