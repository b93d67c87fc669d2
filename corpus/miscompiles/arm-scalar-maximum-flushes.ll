; report: not searched for
; run: llc -mtriple=armv7a-none-eabihf -mattr=+neon,+vfp4
; wrong-on: 19 22
; right-on: none
; witness: 0x00000000 0x0000007e; expected denormal 1.77e-43 0x0000007e, obtained 0.0 0x00000000
; why: a scalar maximum goes to NEON's vmax, which flushes denormals
; confirmed-by: execution

define float @f(float %a0, float %c) {
  %v = call float @llvm.maximum.f32(float %a0, float %c)
  ret float %v
}
declare float @llvm.maximum.f32(float, float)
