; report: llvm/llvm-project#190621
; run: llc -mtriple=x86_64-linux-gnu -mcpu=haswell
; wrong-on: 19 22
; right-on: none
; witness: 0x80000001; expected 0.0 0x00000000 or denormal 1e-45 0x00000001, obtained -0.0 0x80000000
; why: a denormal constant is taken for non-zero, so the zeros are not ordered, though DAZ reads it as zero
; confirmed-by: execution

declare float @llvm.maximum.f32(float, float)
define float @f(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = call float @llvm.maximum.f32(float %x, float 0x36A0000000000000)
  ret float %r
}
