; report: not searched for
; run: llc -mtriple=armv8a-none-eabihf -mattr=+neon,+fullfp16
; crashes-on: 22
; right-on: none
; why: copysign takes the sign of a half by a bitcast to 64 bits, which has no pattern
; confirmed-by: execution

define float @f(float %x, half %sign) {
  %quiet = call half @llvm.maximumnum.f16(half %sign, half %sign)
  %wide = fpext half %quiet to float
  %r = call float @llvm.copysign.f32(float %x, float %wide)
  ret float %r
}
