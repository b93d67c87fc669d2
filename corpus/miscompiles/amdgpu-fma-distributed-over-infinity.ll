; report: not searched for upstream
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; wrong-on: 16 19 22
; right-on: none
; witness: 0xff800000 0x00000000; expected -inf 0xff800000, obtained qNaN 0x7fc00000
; why: (y + 1) * x becomes fma(y, x, x) when only the sum has ninf, so an infinite x gives a NaN
; confirmed-by: reading

define float @f(float %x, float %y) {
  %sum = fadd ninf float %y, 1.0
  %r = fmul contract float %sum, %x
  ret float %r
}
