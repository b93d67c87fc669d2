; report: no upstream report found
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; wrong-on: 19 22
; right-on: 13 14 15 16
; witness: x=5e-324; expected +0.0; got 5e-324
; why: unless both denormal modes flush, canonicalize becomes v_max_f64 x, x, which flushes nothing before gfx9
; confirmed-by: reading

declare double @llvm.canonicalize.f64(double)
define double @f(double %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = call double @llvm.canonicalize.f64(double %x)
  ret double %r
}
