; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; wrong-on: 22
; right-on: none
; witness: 0x7f9ce352 0x0000000000000000; expected 0.0 0x0000000000000000, obtained qNaN 0x7ffb9c6a40000000
; why: fpext is taken to quiet a NaN but needs no instruction, so minimumnum meets a signaling one
; confirmed-by: execution

define double @f(float %x, double %y) {
  %wide = fpext float %x to double
  %r = call double @llvm.minimumnum.f64(double %wide, double %y)
  ret double %r
}
