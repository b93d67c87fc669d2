; RUN: llc -mtriple=amdgcn-- -mcpu=tahiti %s -o - | not FileCheck %s --check-prefix=WRONG
;
; This is the wrong code. After the fix, pipe to plain FileCheck and generate the checks.
; WRONG: f: ; @f
; WRONG-NEXT: ; %bb.0:
; WRONG-NEXT: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; WRONG-NEXT: v_max_legacy_f32_e64 v0, -v0, -2.0
; WRONG-NEXT: s_setpc_b64 s[30:31]
;
; On 0x3f800000: expected 1.0 0x3f800000, obtained -1.0 0xbf800000.

define float @f(float %x) {
  %below = fcmp olt float %x, 2.0
  %r = select i1 %below, float %x, float -2.0
  ret float %r
}
