; report: no upstream report found
; run: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
; wrong-on: 16 19 22
; right-on: none
; witness: <0xb48216e8,0x00000000>; expected denormal -2.3841858e-7 0x8004, obtained -0.0 0x8000
; why: two halves are joined by v_pack_b32_f16, which flushes in a mode that flushes only inputs
; confirmed-by: reading

define <2 x half> @f(<2 x float> %v) "denormal-fp-math"="ieee,preserve-sign" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "amdgpu-ieee"="false" {
  %v.1 = fptrunc <2 x float> %v to <2 x half>
  ret <2 x half> %v.1
}
