; report: llvm/llvm-project#169122
; run: llc -mtriple=x86_64-linux-gnu
; wrong-on: 22
; right-on: 16 19
; witness: 0x00000000 0x80000000; expected -0.0 0x80000000, obtained 0.0 0x00000000
; why: LangRef 22 orders -0 below +0 for minnum, and the lowering does not (the contested point minnum-zeros)
; confirmed-by: execution

declare float @llvm.minnum.f32(float, float)
define float @f(float %x, float %y) {
  %r = call float @llvm.minnum.f32(float %x, float %y)
  ret float %r
}
