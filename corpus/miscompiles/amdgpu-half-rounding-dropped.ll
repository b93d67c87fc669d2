; report: llvm/llvm-project#73805 is on the same legalization
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; wrong-on: 16 19 22
; right-on: none
; witness: 0x3f800000; expected 35648.0 0x470b4000, obtained 35649.0 0x470b4100
; why: a half addition is done in float, and its result is extended without being rounded to half
; confirmed-by: reading

define float @f(float %a0) {
  %v.4 = fptrunc float %a0 to half
  %v.8 = fadd half 35648.0, %v.4
  %v.9 = fpext half %v.8 to float
  ret float %v.9
}
