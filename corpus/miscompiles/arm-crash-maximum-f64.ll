; report: not searched for
; run: llc -mtriple=armv7a-none-eabihf -mattr=+neon,+vfp4
; crashes-on: 19 22
; right-on: none
; why: the expansion of maximum leaves a compare of i64, which is not legal
; confirmed-by: execution

define double @f(double %a0) {
  %v = call double @llvm.maximum.f64(double %a0, double %a0)
  ret double %v
}
declare double @llvm.maximum.f64(double, double)
