; report: llvm/llvm-project#197949
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; crashes-on: 16 19 22
; right-on: none
; why: the amount of an i65 funnel shift needs a remainder, for which there is no library
; confirmed-by: execution

define i65 @f(i65 %a1, i65 %v.1) {
  %v.2 = call i65 @llvm.fshl.i65(i65 %v.1, i65 %v.1, i65 %a1)
  ret i65 %v.2
}

declare i65 @llvm.fshl.i65(i65, i65, i65)
