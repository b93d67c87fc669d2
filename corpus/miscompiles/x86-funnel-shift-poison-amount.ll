; report: no upstream report found
; run: llc -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; wrong-on: 19 22
; right-on: 16
; witness: <0,0> <0,0>; expected 0, obtained -1
; why: a poison amount in one lane spoils the other
; confirmed-by: execution

define <2 x i16> @f(<2 x i16> %a5, <2 x i16> %v.5) {
  %v.6 = call <2 x i16> @llvm.fshl.v2i16(<2 x i16> %v.5, <2 x i16> %a5, <2 x i16> <i16 0, i16 poison>)
  ret <2 x i16> %v.6
}

declare <2 x i16> @llvm.fshl.v2i16(<2 x i16>, <2 x i16>, <2 x i16>)
