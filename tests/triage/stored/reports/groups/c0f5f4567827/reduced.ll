; laneproof-finding: 1
; class: zero-sign
; run: llc-22 -mtriple=amdgcn-- -mcpu=tahiti
; compiler: Debian LLVM version 22.1.8
; target: amdgcn:gfx6
; stage: finalize-isel
; origin: seed 1, function 14
; look: finalize-isel: select on numbers
; input: 0x80000000
; expected: -0.0 0x80000000
; obtained: 0.0 0x00000000
; details: value at the result: expected -0.0 0x80000000, obtained 0.0 0x00000000
; details: input
; details:   %a0                 -0.0 0x80000000
; details: before
; details:   %v = fcmp           true
; details:   %v.1 = select       -0.0 0x80000000
; details:   result              -0.0 0x80000000
; details: after
; details:   %v10 = fmax_legacy  0.0 0x00000000
; details:   result              0.0 0x00000000
; details: note: contested (legacy-max-tie): fmax_legacy returns its first operand on a tie
; details:   bb.0 (%ir-block.0):
; details:     liveins: $vgpr0
; details:   
; details:     %8:vgpr_32 = COPY $vgpr0
; details:     %9:sgpr_32 = S_MOV_B32 0
; details:     %10:vgpr_32 = nofpexcept V_MAX_LEGACY_F32_e64 0, killed %9, 0, %8, 0, 0, implicit $mode, implicit $exec
; details:     $vgpr0 = COPY %10
; details:     SI_RETURN implicit $vgpr0

define float @f14(float %a0) {
  %v = fcmp uge float %a0, 0.0
  %v.1 = select i1 %v, float %a0, float 0.0
  ret float %v.1
}
