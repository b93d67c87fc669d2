; report: llvm/llvm-project#186315 is on the same analysis
; run: opt -passes=instcombine
; wrong-on: 19 22
; right-on: 16
; witness: expected 0.0 0x00000000, obtained -0.0 0x80000000
; why: fabs is dropped after a select that is never below zero, though nsz lets it be -0.0
; confirmed-by: proof

declare float @llvm.fabs.f32(float)
define float @f(float %x) {
  %below = fcmp ule float %x, 0.0
  %pick = select nsz i1 %below, float 0.0, float %x
  %r = call float @llvm.fabs.f32(float %pick)
  ret float %r
}
