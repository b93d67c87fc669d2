; report: not searched for
; run: opt -passes=instcombine
; wrong-on: 22
; right-on: 19
; witness: 0x00000001; expected denormal 1e-45 0x00000001, obtained -0.0 0x80000000
; why: x >= 0 ? x : -0.0 with nsz becomes x > -0.0, which drops a denormal that the compare reads as zero
; confirmed-by: proof

define float @f(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %above = fcmp oge float %x, 0.0
  %r = select nsz i1 %above, float %x, float -0.0
  ret float %r
}
