; report: not searched for upstream
; run: opt -mtriple=amdgcn-- -passes=instcombine
; wrong-on: 16 19 22
; right-on: none
; witness: no input; expected inf 0x7f800000, obtained 1.7014118e38 0x7f000000
; why: rcp of a denormal constant is folded to the quotient, though the instruction flushes its operand
; confirmed-by: reading

define float @f() {
  %r = call float @llvm.amdgcn.rcp.f32(float 0x3800000000000000)
  ret float %r
}

declare float @llvm.amdgcn.rcp.f32(float)
