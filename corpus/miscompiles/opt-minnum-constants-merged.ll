; report: no upstream report found
; run: opt -passes=instcombine
; wrong-on: 22
; right-on: none
; witness: 0x3f800000; expected 0.0 0x00000000 or any NaN, obtained 1.0 0x3f800000
; why: the constants of two minnum are merged, and a signaling NaN among them hides the other
; confirmed-by: reading

define float @f(float %v) {
  %v.1 = call float @llvm.minnum.f32(float %v, float 0xFFF0000020000000)
  %v.2 = call float @llvm.minnum.f32(float %v.1, float 0.0)
  ret float %v.2
}

declare float @llvm.minnum.f32(float, float)
