; report: no upstream report found
; run: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
; wrong-on: 16 19 22
; right-on: none
; witness: <1,0> <1,0>; expected undef bits 0x????, obtained 3
; why: an undef amount is read twice, so the two halves of a funnel shift overlap
; confirmed-by: reading

define <2 x i16> @f(<2 x i16> %a1, <2 x i16> %v.3) {
  %v.4 = call <2 x i16> @llvm.fshr.v2i16(<2 x i16> %v.3, <2 x i16> %a1, <2 x i16> <i16 undef, i16 0>)
  ret <2 x i16> %v.4
}

declare <2 x i16> @llvm.fshr.v2i16(<2 x i16>, <2 x i16>, <2 x i16>)
