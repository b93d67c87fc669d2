; report: no upstream report found
; run: opt -passes=instcombine
; wrong-on: 16 19 22
; right-on: none
; witness: 0x7f800001 0x00000000; expected 0.0 0x00000000, obtained qNaN 0x7fc00000
; why: maxnum with a number is taken never to be NaN, though a signaling NaN may come through (the contested point minnum-snan)
; confirmed-by: reading

define float @f(float %v, float %c) {
  %v.1 = call float @llvm.maxnum.f32(float %v, float 0.0)
  %v.2 = fcmp oge float %v.1, 0.0
  %v.3 = select i1 %v.2, float %v.1, float %c
  ret float %v.3
}

declare float @llvm.maxnum.f32(float, float)
