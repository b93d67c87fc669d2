; RUN: laneproof triage %s --rules %S/rule.opt --target amdgcn:gfx6 --out %t
;
; On 0x00000000: expected 0.0 0x00000000, obtained -0.0 0x80000000.

define float @src(float %v.2) {
  %v.3 = fcmp ole float %v.2, -0.0
  %v.4 = select i1 %v.3, float %v.2, float -0.0
  ret float %v.4
}
