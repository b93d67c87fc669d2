; laneproof-finding: 1
; class: zero-sign
; run: llc-22 -mtriple=amdgcn-- -mcpu=tahiti
; compiler: Debian LLVM version 22.1.8
; target: amdgcn:gfx6
; stage: finalize-isel
; origin: seed 1, function 14
; look: finalize-isel: select on numbers
; input: <0x00000000,0x00000000,0x80000000,0x00000000>
; expected: -0.0 0x80000000
; obtained: 0.0 0x00000000
; details: value at lane 2 of the result: expected -0.0 0x80000000, obtained 0.0 0x00000000
; details:                          lane 0                lane 1                lane 2           lane 3
; details: input
; details:   %a0                    0.0 0x00000000 (any)  0.0 0x00000000 (any)  -0.0 0x80000000  0.0 0x00000000 (any)
; details: before
; details:   %v = fcmp              true                  false                 true             true
; details:   %v.1 = select          0.0 0x00000000        1.5 0x3fc00000        -0.0 0x80000000  0.0 0x00000000
; details:   result                 0.0 0x00000000        1.5 0x3fc00000        -0.0 0x80000000  0.0 0x00000000
; details: after
; details:   %v8 = extractelement   0.0 0x00000000
; details:   %v9 = extractelement   0.0 0x00000000
; details:   %v10 = extractelement  -0.0 0x80000000
; details:   %v11 = extractelement  0.0 0x00000000
; details:   %v18 = fmax_legacy     0.0 0x00000000
; details:   %v20 = fmax_legacy     1.5 0x3fc00000
; details:   %v22 = fmax_legacy     0.0 0x00000000
; details:   %v24 = fmax_legacy     0.0 0x00000000
; details:   %v = build_vector      0.0 0x00000000        1.5 0x3fc00000        0.0 0x00000000   0.0 0x00000000
; details:   result                 0.0 0x00000000        1.5 0x3fc00000        0.0 0x00000000   0.0 0x00000000
; details: note: contested (input-flush): a flushing mode may read a denormal operand as zero
; details: note: contested (legacy-max-tie): fmax_legacy returns its first operand on a tie
; details:   bb.0 (%ir-block.0):
; details:     liveins: $vgpr0, $vgpr1, $vgpr2, $vgpr3
; details:   
; details:     %11:vgpr_32 = COPY $vgpr3
; details:     %10:vgpr_32 = COPY $vgpr2
; details:     %9:vgpr_32 = COPY $vgpr1
; details:     %8:vgpr_32 = COPY $vgpr0
; details:     %12:vreg_128 = REG_SEQUENCE %8, %subreg.sub0, %9, %subreg.sub1, %10, %subreg.sub2, %11, %subreg.sub3
; details:     %13:vgpr_32 = COPY %12.sub3
; details:     %14:vgpr_32 = COPY %12.sub2
; details:     %15:vgpr_32 = COPY %12.sub1
; details:     %16:vgpr_32 = COPY %12.sub0
; details:     %17:sgpr_32 = S_MOV_B32 -1054867456
; details:     %18:vgpr_32 = nofpexcept V_MAX_LEGACY_F32_e64 0, killed %17, 0, killed %16, 0, 0, implicit $mode, implicit $exec
; details:     %19:sgpr_32 = S_MOV_B32 1069547520
; details:     %20:vgpr_32 = nofpexcept V_MAX_LEGACY_F32_e64 0, killed %19, 0, killed %15, 0, 0, implicit $mode, implicit $exec
; details:     %21:sgpr_32 = S_MOV_B32 0
; details:     %22:vgpr_32 = nofpexcept V_MAX_LEGACY_F32_e64 0, killed %21, 0, killed %14, 0, 0, implicit $mode, implicit $exec
; details:     %23:sgpr_32 = S_MOV_B32 -1071644672
; details:     %24:vgpr_32 = nofpexcept V_MAX_LEGACY_F32_e64 0, killed %23, 0, killed %13, 0, 0, implicit $mode, implicit $exec
; details:     $vgpr0 = COPY %18
; details:     $vgpr1 = COPY %20
; details:     $vgpr2 = COPY %22
; details:     $vgpr3 = COPY %24
; details:     SI_RETURN implicit $vgpr0, implicit $vgpr1, implicit $vgpr2, implicit $vgpr3

define <4 x float> @f14(<4 x float> nofpclass(snan) %a0) "denormal-fp-math"="preserve-sign,ieee" "denormal-fp-math-f32"="ieee,preserve-sign" "amdgpu-ieee"="false" {
  %v = fcmp uge <4 x float> %a0, <float -10.0, float 1.5, float 0.0, float -2.5>
  %v.1 = select <4 x i1> %v, <4 x float> %a0, <4 x float> <float -10.0, float 1.5, float 0.0, float -2.5>
  ret <4 x float> %v.1
}
