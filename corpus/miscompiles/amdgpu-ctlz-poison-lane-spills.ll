; report: no upstream report found
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; wrong-on: 19 22
; right-on: 13 14 15 16
; witness: v=<0, 1, 1, 1>; expected 15 in lane 1; got -1
; why: lane 0 is poison, for which v_ffbh gives -1, and its upper bits are not cleared before lane 1 is packed beside it
; confirmed-by: reading

declare <4 x i16> @llvm.ctlz.v4i16(<4 x i16>, i1)
define <4 x i16> @f(<4 x i16> %v) {
  %r = call <4 x i16> @llvm.ctlz.v4i16(<4 x i16> %v, i1 true)
  ret <4 x i16> %r
}
