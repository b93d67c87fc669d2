; report: no upstream report found
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; wrong-on: 16 19 22
; right-on: none
; witness: <0,0>; expected undef bits 0x?, obtained -1
; why: an undef lane of i4 is not sign-extended when it is promoted, so smax with 0 gives a negative number
; confirmed-by: reading

define <2 x i4> @f(<2 x i4> %v.9) {
  %v.10 = call <2 x i4> @llvm.smax.v2i4(<2 x i4> %v.9, <2 x i4> <i4 0, i4 undef>)
  ret <2 x i4> %v.10
}

declare <2 x i4> @llvm.smax.v2i4(<2 x i4>, <2 x i4>)
