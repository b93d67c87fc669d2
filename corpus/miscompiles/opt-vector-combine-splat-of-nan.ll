; report: no upstream report found
; run: opt -passes=vector-combine -mtriple=x86_64-linux-gnu -mcpu=haswell
; wrong-on: 22
; right-on: 16 19
; witness: expected any quiet NaN, obtained qNaN 0x7ff8000000000000
; why: one result that is copied to two lanes becomes two operations, which may give different NaNs
; confirmed-by: proof

declare <2 x double> @llvm.canonicalize.v2f64(<2 x double>)
define <2 x double> @f(<2 x double> %v) {
  %quotient = fdiv <2 x double> %v, %v
  %quiet = call <2 x double> @llvm.canonicalize.v2f64(<2 x double> %quotient)
  %r = shufflevector <2 x double> %quiet, <2 x double> poison, <2 x i32> <i32 1, i32 1>
  ret <2 x double> %r
}
