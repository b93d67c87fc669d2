; report: no upstream report found; #201896 says that the hardware does order them
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; wrong-on: 22
; right-on: 16 19
; witness: <0x00000000,0x80000000>; expected -0.0 0x80000000, obtained 0.0 0x00000000
; why: maxnum and minnum become v_med3, which does not order the zeros (the contested points minnum-zeros and med3-zeros)
; confirmed-by: reading

define <2 x float> @f(<2 x float> %a0) {
  %v = call <2 x float> @llvm.maxnum.v2f32(<2 x float> %a0, <2 x float> <float 0xB7817A8000000000, float 0xB7817A8000000000>)
  %v.1 = call <2 x float> @llvm.minnum.v2f32(<2 x float> %v, <2 x float> zeroinitializer)
  ret <2 x float> %v.1
}

declare <2 x float> @llvm.maxnum.v2f32(<2 x float>, <2 x float>)
declare <2 x float> @llvm.minnum.v2f32(<2 x float>, <2 x float>)
