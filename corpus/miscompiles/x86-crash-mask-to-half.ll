; report: no upstream report found
; run: llc -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; crashes-on: 16 19 22
; right-on: none
; why: no pattern selects a bitcast of <16 x i1> to half
; confirmed-by: execution

define half @f(i1 %a1, <16 x i1> %v) {
  %v.1 = insertelement <16 x i1> %v, i1 %a1, i32 0
  %v.2 = bitcast <16 x i1> %v.1 to half
  ret half %v.2
}
