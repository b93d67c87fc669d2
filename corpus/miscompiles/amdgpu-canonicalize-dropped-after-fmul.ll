; report: llvm/llvm-project#82937 is on the same analysis
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; wrong-on: 16 19 22
; right-on: none
; witness: 0x1e0dc68a; expected 0.0 0x00000000, obtained denormal 5.6334e-41 0x00009d09
; why: canonicalize is dropped after arithmetic in a mode that flushes only inputs
; confirmed-by: reading

define float @f(float %a0) "denormal-fp-math"="preserve-sign,preserve-sign" "denormal-fp-math-f32"="ieee,preserve-sign" "amdgpu-dx10-clamp"="false" {
  %v = fmul float %a0, %a0
  %v.1 = call float @llvm.canonicalize.f32(float %v)
  ret float %v.1
}

declare float @llvm.canonicalize.f32(float)
