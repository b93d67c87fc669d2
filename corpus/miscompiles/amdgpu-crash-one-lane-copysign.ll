; report: no upstream report found
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; crashes-on: 22
; right-on: 16 19
; why: instruction selection dies on copysign of <1 x double>
; confirmed-by: execution

define <1 x double> @f(<1 x double> %v, <1 x double> %c) {
  %v.1 = call <1 x double> @llvm.copysign.v1f64(<1 x double> %v, <1 x double> %c)
  %v.2 = fsub <1 x double> %v.1, %v
  ret <1 x double> %v.2
}

declare <1 x double> @llvm.copysign.v1f64(<1 x double>, <1 x double>)
