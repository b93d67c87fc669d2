; report: none found
; run: llc -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; wrong-on: 22
; right-on: none
; witness: 0x7ffe1fc0013af919 0x0000000000000000; expected 0.0 0x0000000000000000, obtained qNaN 0x7ffe1fc0013af919
; why: with one operand known not to be NaN, a NaN in the other is moved to the place that vmaxsd returns
; confirmed-by: execution

declare double @llvm.maximumnum.f64(double, double)
define double @f(double %x, double nofpclass(nan) %y) {
  %r = call double @llvm.maximumnum.f64(double %x, double %y)
  ret double %r
}
