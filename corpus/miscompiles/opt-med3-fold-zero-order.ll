; report: #201896
; run: opt -mtriple=amdgcn-- -mcpu=gfx900 -passes=instcombine
; wrong-on: 22
; right-on: none
; witness: no input; expected -0.0 0x80000000, obtained 0.0 0x00000000
; why: fmed3 of constants is folded as if the zeros were equal, though the hardware orders them (the contested point med3-zeros)
; confirmed-by: reading

define float @f() {
  %r = call float @llvm.amdgcn.fmed3.f32(float -0.0, float -0.0, float 0.0)
  ret float %r
}

declare float @llvm.amdgcn.fmed3.f32(float, float, float)
