; RUN: llc -mtriple=amdgcn-- -mcpu=tahiti %s -o - | not FileCheck %s --check-prefix=WRONG
;
; This is the wrong code. After the fix, pipe to plain FileCheck and generate the checks.
; WRONG: f14: ; @f14
; WRONG-NEXT: ; %bb.0:
; WRONG-NEXT: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; WRONG-NEXT: v_max_legacy_f32_e32 v0, 0, v0
; WRONG-NEXT: s_setpc_b64 s[30:31]
;
; On 0x80000000: expected -0.0 0x80000000, obtained 0.0 0x00000000.

define float @f14(float %a0) {
  %v = fcmp uge float %a0, 0.0
  %v.1 = select i1 %v, float %a0, float 0.0
  ret float %v.1
}
