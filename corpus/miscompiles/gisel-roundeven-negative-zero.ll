; report: not searched for upstream
; run: llc -mtriple=amdgcn-- -mcpu=tahiti -global-isel
; wrong-on: 16 19 22
; right-on: none
; witness: 0x8000000000000000; expected -0.0 0x8000000000000000, obtained 0.0 0x0000000000000000
; why: roundeven adds and subtracts 2^52, which loses the sign of -0.0
; confirmed-by: reading

define double @f(double %a) {
  %r = call double @llvm.roundeven.f64(double %a)
  ret double %r
}

declare double @llvm.roundeven.f64(double)
