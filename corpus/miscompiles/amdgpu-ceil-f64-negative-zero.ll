; report: no upstream report found
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; wrong-on: 16 19 22
; right-on: none
; witness: 0x8000000000000000; expected -0.0 0x8000000000000000, obtained 0.0 0x0000000000000000
; why: ceil adds +0.0 to the truncated value, which loses the sign of -0.0
; confirmed-by: reading

define double @f(double %a0) {
  %v = call double @llvm.ceil.f64(double %a0)
  ret double %v
}

declare double @llvm.ceil.f64(double)
