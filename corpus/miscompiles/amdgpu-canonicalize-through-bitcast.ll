; report: not searched for
; run: llc -mtriple=amdgcn-- -mcpu=gfx1100
; wrong-on: 22
; right-on: 19
; witness: <0x00000000,0x7ff00001>; expected any quiet NaN, obtained sNaN 0x7ff0000100000000
; why: a double is taken for canonical because the two floats that it is bitcast from are (the contested point canonicalize)
; confirmed-by: proof

define double @f(<2 x float> nofpclass(snan) %v) {
  %joined = bitcast <2 x float> %v to double
  %r = call double @llvm.canonicalize.f64(double %joined)
  ret double %r
}
