; laneproof-finding: 1
; class: wrong-value
; run: llc-22 -mtriple=amdgcn-- -mcpu=tahiti
; compiler: Debian LLVM version 22.1.8
; target: amdgcn:gfx6
; stage: finalize-isel
; look: finalize-isel: select on numbers
; input: 0x3f800000
; expected: 1.0 0x3f800000
; obtained: -1.0 0xbf800000
; details: value at the result: expected 1.0 0x3f800000, obtained -1.0 0xbf800000
; details: input
; details:   %x                  1.0 0x3f800000
; details: before
; details:   %below = fcmp       true
; details:   %r = select         1.0 0x3f800000
; details:   result              1.0 0x3f800000
; details: after
; details:   %v = fneg           -1.0 0xbf800000
; details:   %v10 = fmax_legacy  -1.0 0xbf800000
; details:   result              -1.0 0xbf800000
; details: note: contested (legacy-max-tie): fmax_legacy returns its first operand on a tie
; details:   bb.0 (%ir-block.0):
; details:     liveins: $vgpr0
; details:   
; details:     %8:vgpr_32 = COPY $vgpr0
; details:     %9:sgpr_32 = S_MOV_B32 -1073741824
; details:     %10:vgpr_32 = nofpexcept V_MAX_LEGACY_F32_e64 1, %8, 0, killed %9, 0, 0, implicit $mode, implicit $exec
; details:     $vgpr0 = COPY %10
; details:     SI_RETURN implicit $vgpr0

define float @f(float %x) {
  %below = fcmp olt float %x, 2.0
  %r = select i1 %below, float %x, float -2.0
  ret float %r
}
