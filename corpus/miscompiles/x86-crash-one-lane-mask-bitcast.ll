; report: llvm/llvm-project#219674
; run: llc -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; crashes-on: 22
; right-on: 16 19
; why: an any_extend of a mask register is left with no pattern
; confirmed-by: execution

define i1 @f(<1 x i1> %v, i1 %x) {
  %bit = bitcast <1 x i1> %v to i1
  %r = xor i1 %bit, %x
  ret i1 %r
}
