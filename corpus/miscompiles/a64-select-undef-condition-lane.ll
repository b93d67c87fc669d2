; report: no upstream report found
; run: llc -mtriple=aarch64-linux-gnu
; wrong-on: 16 19 22
; right-on: none
; witness: <0x00000000,0x00000000,0x00000000,0x43960cc1,0x00000000> <0x00000000,0x00000000,0x00000000,0x807fffff,0x00000000>; expected 300.09964 0x43960cc1 or denormal -1.1754942e-38 0x807fffff, obtained 0.0 0x00000000
; why: a lane whose condition is undef comes from neither arm
; confirmed-by: execution

define <5 x float> @f(<5 x float> %a0, <5 x float> %c) {
  %v = select <5 x i1> <i1 false, i1 false, i1 true, i1 undef, i1 false>, <5 x float> %c, <5 x float> %a0
  ret <5 x float> %v
}
