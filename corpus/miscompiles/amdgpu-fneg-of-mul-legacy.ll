; report: llvm/llvm-project#203567 is on the same instruction
; run: llc -mtriple=amdgcn-- -mcpu=hawaii
; wrong-on: 16 19 22
; right-on: none
; witness: 0x00000000 0x00000000; expected -0.0 0x80000000, obtained 0.0 0x00000000
; why: fneg is folded into an operand of v_mul_legacy, whose zero is always +0.0
; confirmed-by: reading

define float @f(float %a, float %b) {
  %m = call float @llvm.amdgcn.fmul.legacy(float %a, float %b)
  %r = fneg float %m
  ret float %r
}

declare float @llvm.amdgcn.fmul.legacy(float, float)
