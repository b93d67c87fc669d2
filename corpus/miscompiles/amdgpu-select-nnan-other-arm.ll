; report: no upstream report found
; run: llc -mtriple=amdgcn-- -mcpu=gfx900
; wrong-on: 19 22
; right-on: 13 14 15 16
; witness: x=1.0, y=sNaN; expected 1.0; got a quiet NaN
; why: nnan on a select speaks of its result, but the v_max that replaces it returns a NaN when the other arm is a signaling one
; confirmed-by: reading

define float @f(float %x, float %y) {
  %below = fcmp olt float %x, %y
  %r = select nnan nsz i1 %below, float %y, float %x
  ret float %r
}
