; report: no upstream report found
; run: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
; wrong-on: 16 19 22
; right-on: none
; witness: <0x0000,0x0000>; expected -0.0 0x8000, obtained 0.0 0x0000
; why: inserting -0.0 into <2 x half> becomes a mask, as if it were +0.0
; confirmed-by: reading

define <2 x half> @f(<2 x half> %v.2) {
  %v.3 = insertelement <2 x half> %v.2, half -0.0, i32 0
  ret <2 x half> %v.3
}
