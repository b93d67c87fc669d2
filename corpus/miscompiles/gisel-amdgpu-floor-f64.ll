; report: no upstream report found
; run: llc -mtriple=amdgcn-- -mcpu=tahiti -global-isel
; wrong-on: 16 19 22
; right-on: none
; witness: 0x3ff0000000000000; expected 1.0 0x3ff0000000000000, obtained 0.0 0x0000000000000000
; why: the expansion of floor tests for a NaN with the opposite compare, so it subtracts every number from itself
; confirmed-by: reading

define double @f(double %a) {
  %r = call double @llvm.floor.f64(double %a)
  ret double %r
}

declare double @llvm.floor.f64(double)
