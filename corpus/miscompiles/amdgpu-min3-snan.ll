; report: no upstream report found
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; wrong-on: 22
; right-on: none
; witness: 0x00000000 0x7f800001 0x00000000; expected 0.0 0x00000000, obtained qNaN 0x7fc00000
; why: two minimumnum become v_min3, with an operand that may be a signaling NaN
; confirmed-by: reading

define float @f(float %a0, float %a2, float %v.1) {
  %v.2 = call float @llvm.minimumnum.f32(float %v.1, float %a0)
  %v.3 = call float @llvm.minimumnum.f32(float %v.2, float %a2)
  ret float %v.3
}

declare float @llvm.minimumnum.f32(float, float)
