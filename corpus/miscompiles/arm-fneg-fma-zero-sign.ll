; report: not searched for
; run: llc -mtriple=armv8a-none-eabihf -mattr=+neon,+fullfp16
; wrong-on: 19 22
; right-on: none
; witness: 0x00000000 0x00000000 0x80000000; expected -0.0 0x80000000, obtained 0.0 0x00000000
; why: -(a*b + c) becomes vfnma, which is -(a*b) - c and gives +0.0 where the sum cancels
; confirmed-by: execution

define float @f(float %a, float %b, float %c) {
  %sum = call float @llvm.fma.f32(float %a, float %b, float %c)
  %r = fneg float %sum
  ret float %r
}
