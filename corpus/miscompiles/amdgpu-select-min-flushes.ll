; report: no upstream report found
; run: llc -mtriple=amdgcn-- -mcpu=gfx900
; wrong-on: 13 14 15 16 19 22
; right-on: none
; witness: x=1e-45; expected 1e-45; got +0.0
; why: a select keeps every bit, but the v_min that replaces it flushes denormals
; confirmed-by: reading

define float @f(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %below = fcmp nnan nsz olt float %x, 1.0
  %r = select nnan nsz i1 %below, float %x, float 1.0
  ret float %r
}
