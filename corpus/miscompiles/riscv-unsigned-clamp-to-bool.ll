; report: no upstream report found
; run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; wrong-on: 22
; right-on: 19
; witness: <0,0,0,0x8000> vscale=2; expected true, obtained false
; why: umin with 1 and a truncation to i1 become a plain truncation
; confirmed-by: execution

define <4 x i1> @f(<4 x i16> %a0) {
  %v = call <4 x i16> @llvm.umin.v4i16(<4 x i16> %a0, <4 x i16> <i16 1, i16 1, i16 1, i16 1>)
  %v.2 = trunc <4 x i16> %v to <4 x i1>
  ret <4 x i1> %v.2
}
declare <4 x i16> @llvm.umin.v4i16(<4 x i16>, <4 x i16>)
