; report: no upstream report found
; run: opt -passes=instcombine
; also-run: opt -mtriple=aarch64 -passes=instcombine
; wrong-on: 16 19 22
; right-on: none
; witness: 0x7e00; expected qNaN 0x7fc00000, obtained qNaN 0xffc00000
; why: fabs is moved before fpext, which may give a NaN of either sign
; confirmed-by: reading

define float @f(half %v.3) {
  %v.4 = fpext half %v.3 to float
  %v.5 = call float @llvm.fabs.f32(float %v.4)
  ret float %v.5
}

declare float @llvm.fabs.f32(float)
