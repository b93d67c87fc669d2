; report: none found
; run: llc -mtriple=aarch64-linux-gnu
; wrong-on: 16 19 22
; right-on: none
; witness: 0x00000000 0x00000000 0x80000000; expected -0.0 0x80000000, obtained 0.0 0x00000000
; why: -(a*b + c) becomes fnmadd, which is -(a*b) - c and gives +0.0 where the sum cancels
; confirmed-by: execution

declare float @llvm.fma.f32(float, float, float)
define float @f(float %a, float %b, float %c) {
  %sum = call float @llvm.fma.f32(float %a, float %b, float %c)
  %r = fneg float %sum
  ret float %r
}
