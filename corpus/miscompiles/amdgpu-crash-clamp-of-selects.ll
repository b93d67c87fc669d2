; report: no upstream report found
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; crashes-on: 19 22
; right-on: none
; why: two selects that clamp a float overrun a buffer on the stack
; confirmed-by: execution

define float @f(float %a0) {
  %v = fcmp oge float %a0, 0x47EFFFFFE0000000
  %v.1 = select i1 %v, float 0xC7EFFFFFE0000000, float %a0
  %v.2 = fcmp ule float %v.1, 0.0
  %v.3 = select i1 %v.2, float 0.0, float %v.1
  ret float %v.3
}
