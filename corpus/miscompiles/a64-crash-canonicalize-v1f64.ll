; report: no upstream report found
; run: llc -mtriple=aarch64-linux-gnu
; crashes-on: 16 19 22
; right-on: none
; why: no pattern selects canonicalize of <1 x double>
; confirmed-by: execution

declare <1 x double> @llvm.canonicalize.v1f64(<1 x double>)
define <1 x double> @f(<1 x double> %v) {
  %r = call <1 x double> @llvm.canonicalize.v1f64(<1 x double> %v)
  ret <1 x double> %r
}
