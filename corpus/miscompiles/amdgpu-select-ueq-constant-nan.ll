; report: llvm/llvm-project#213029
; run: llc -mtriple=amdgcn-- -mcpu=gfx900
; wrong-on: 22
; right-on: 13 14 15 16 19
; witness: x=NaN; expected -0.25; got the NaN
; why: x == K ? K : y reuses x for K, though an unordered compare is also true for a NaN
; confirmed-by: reading

define float @f(float %x, float %y) {
  %same = fcmp ueq float %x, -0.25
  %r = select i1 %same, float -0.25, float %y
  ret float %r
}
