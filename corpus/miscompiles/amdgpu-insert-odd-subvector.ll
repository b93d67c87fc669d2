; report: no upstream report found
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; wrong-on: 16 19 22
; right-on: none
; witness: <0,0,0,0> <0,1,0>; expected false, obtained true
; why: a subvector of three lanes is widened, and overwrites the fourth
; confirmed-by: reading

define <4 x i1> @f(<4 x i1> %a0, <3 x i1> %a2) {
  %v.1 = call <4 x i1> @llvm.vector.insert.v4i1.v3i1(<4 x i1> %a0, <3 x i1> %a2, i64 0)
  ret <4 x i1> %v.1
}

declare <4 x i1> @llvm.vector.insert.v4i1.v3i1(<4 x i1>, <3 x i1>, i64)
