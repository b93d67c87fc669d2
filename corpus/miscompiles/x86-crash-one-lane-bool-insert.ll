; report: llvm/llvm-project#219674 is on the same bitcast
; run: llc -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; crashes-on: 22
; right-on: 16 19
; why: a <1 x i1> argument needs a copy between registers that has no instruction
; confirmed-by: execution

define <8 x i1> @f(<8 x i1> %a0, <1 x i1> %a1, i8 %v.1) {
  %v = bitcast <1 x i1> %a1 to i1
  %v.2 = insertelement <8 x i1> %a0, i1 %v, i8 %v.1
  ret <8 x i1> %v.2
}
