; laneproof-finding: 1
; class: zero-sign
; run: llc-22 -mtriple=amdgcn-- -mcpu=gfx1100
; compiler: Debian LLVM version 22.1.8
; target: amdgcn:gfx11
; stage: finalize-isel
; origin: seed 1, function 592
; look: finalize-isel: select on numbers
; input: 0x80000000
; expected: 0.0 0x00000000
; obtained: -0.0 0x80000000
; details: value at the result: expected 0.0 0x00000000, obtained -0.0 0x80000000
; details: input
; details:   %a1                  -0.0 0x80000000
; details: before
; details:   %v.1 = fcmp          false
; details:   %v.2 = select        0.0 0x00000000
; details:   result               0.0 0x00000000
; details: after
; details:   %v9 = fmaxnum_ieee   -0.0 0x80000000
; details:   %v11 = fminnum_ieee  -0.0 0x80000000
; details:   result               -0.0 0x80000000
; details:   bb.0 (%ir-block.0):
; details:     liveins: $vgpr0
; details:   
; details:     %8:vgpr_32 = COPY $vgpr0
; details:     %9:vgpr_32 = nofpexcept V_MAX_F32_e64 0, %8, 0, %8, 0, 0, implicit $mode, implicit $exec
; details:     %10:sgpr_32 = S_MOV_B32 0
; details:     %11:vgpr_32 = nofpexcept V_MIN_F32_e64 0, killed %9, 0, killed %10, 0, 0, implicit $mode, implicit $exec
; details:     $vgpr0 = COPY %11
; details:     SI_RETURN implicit $vgpr0

define float @f592(float %a1) {
  %v.1 = fcmp olt float %a1, 0.0
  %v.2 = select i1 %v.1, float %a1, float 0.0
  ret float %v.2
}
