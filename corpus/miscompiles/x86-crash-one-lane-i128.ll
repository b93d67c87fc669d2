; report: no upstream report found
; run: llc -mtriple=x86_64-linux-gnu -mcpu=haswell
; crashes-on: 22
; right-on: 16 19
; why: the type legalizer cannot scalarize the node that the doubling becomes
; confirmed-by: execution

define <1 x i128> @f(<1 x i128> %v) {
  %r = add <1 x i128> %v, %v
  ret <1 x i128> %r
}
