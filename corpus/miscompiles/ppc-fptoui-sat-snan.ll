; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; also-run: llc -mtriple=armv8a-none-eabihf -mattr=+neon,+fullfp16
; wrong-on: 22
; right-on: 19
; witness: 0xffb24cbd; expected 0, obtained -1
; why: the clamp before the conversion counts on maxnum to turn a NaN into 0, which it does not for a signaling one
; confirmed-by: execution

define i8 @f(float %x) {
  %r = call i8 @llvm.fptoui.sat.i8.f32(float %x)
  ret i8 %r
}
