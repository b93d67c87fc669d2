; report: not searched for
; run: llc -mtriple=armv8a-none-eabihf -mattr=+neon,+fullfp16
; wrong-on: 22
; right-on: none
; witness: 0x8000002f 0x000023a8; expected -0.0 0x80000000 or denormal -6.6e-44 0x8000002f, obtained denormal 1.2791e-41 0x000023a8
; why: two denormals compare equal when flushed, and the test that orders zeros looks for the bits of -0.0
; confirmed-by: execution

define float @f(float %x, float %y) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = call float @llvm.minimumnum.f32(float %x, float %y)
  ret float %r
}
