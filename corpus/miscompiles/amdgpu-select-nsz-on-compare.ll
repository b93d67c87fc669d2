; report: no upstream report found
; run: llc -mtriple=amdgcn-- -mcpu=gfx900
; wrong-on: 13 14 15 16 19 22
; right-on: none
; witness: x=-0.0; expected -0.0; got +0.0
; why: the select becomes v_max, which orders the zeros, though only the compare has nsz
; confirmed-by: reading

define float @f(float %x) {
  %below = fcmp nnan nsz olt float %x, 0.0
  %r = select i1 %below, float 0.0, float %x
  ret float %r
}
