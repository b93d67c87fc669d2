; report: no upstream report found
; run: llc -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; wrong-on: 22
; right-on: none
; witness: 0x7fa0c1d8; expected any NaN, obtained 0.0 0x00000000
; why: with one operand known not to be NaN, maximum loses a NaN in the other
; confirmed-by: execution

define float @f(float %a0) {
  %v.1 = call float @llvm.canonicalize.f32(float 0.0)
  %v.2 = call float @llvm.maximum.f32(float %v.1, float %a0)
  ret float %v.2
}

declare float @llvm.canonicalize.f32(float)
declare float @llvm.maximum.f32(float, float)
