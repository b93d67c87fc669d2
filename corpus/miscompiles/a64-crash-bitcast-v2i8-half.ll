; report: llvm/llvm-project#178249
; run: llc -mtriple=aarch64-linux-gnu
; crashes-on: 19 22
; right-on: 16
; why: an any_extend to i32 is left with no pattern
; confirmed-by: execution

define half @f(<2 x i8> %v) {
  %r = bitcast <2 x i8> %v to half
  ret half %r
}
