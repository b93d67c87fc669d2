; laneproof-finding: 1
; class: zero-sign
; run: llc-22 -mtriple=amdgcn-- -mcpu=tahiti
; compiler: Debian LLVM version 22.1.8
; target: amdgcn:gfx6
; stage: finalize-isel
; origin: seed 1, function 22
; look: finalize-isel: select on numbers
; input: <0x00000000,0x00000000,0x00000000,0x00000000>
; expected: -0.0 0x80000000
; obtained: 0.0 0x00000000
; details: value at lane 0 of the result: expected -0.0 0x80000000, obtained 0.0 0x00000000
; details:                          lane 0           lane 1                lane 2                lane 3
; details: input
; details:   %a0                    0.0 0x00000000   0.0 0x00000000 (any)  0.0 0x00000000 (any)  0.0 0x00000000 (any)
; details: before
; details:   %v = fneg              -0.0 0x80000000  -0.0 0x80000000       -0.0 0x80000000       -0.0 0x80000000
; details:   %v.1 = fcmp            true             true                  true                  true
; details:   %v.2 = select          -0.0 0x80000000  -0.0 0x80000000       -0.0 0x80000000       -0.0 0x80000000
; details:   result                 -0.0 0x80000000  -0.0 0x80000000       -0.0 0x80000000       -0.0 0x80000000
; details: after
; details:   %v8 = extractelement   0.0 0x00000000
; details:   %v9 = extractelement   0.0 0x00000000
; details:   %v10 = extractelement  0.0 0x00000000
; details:   %v11 = extractelement  0.0 0x00000000
; details:   %v = fneg              -0.0 0x80000000
; details:   %v13 = fmax_legacy     0.0 0x00000000
; details:   %v.1 = fneg            -0.0 0x80000000
; details:   %v14 = fmax_legacy     0.0 0x00000000
; details:   %v.2 = fneg            -0.0 0x80000000
; details:   %v15 = fmax_legacy     0.0 0x00000000
; details:   %v.3 = fneg            -0.0 0x80000000
; details:   %v16 = fmax_legacy     0.0 0x00000000
; details:   %v.4 = build_vector    0.0 0x00000000   0.0 0x00000000        0.0 0x00000000        0.0 0x00000000
; details:   result                 0.0 0x00000000   0.0 0x00000000        0.0 0x00000000        0.0 0x00000000
; details: note: contested (legacy-max-tie): fmax_legacy returns its first operand on a tie
; details:   bb.0 (%ir-block.0):
; details:     liveins: $vgpr0, $vgpr1, $vgpr2, $vgpr3
; details:   
; details:     %11:vgpr_32 = COPY $vgpr3
; details:     %10:vgpr_32 = COPY $vgpr2
; details:     %9:vgpr_32 = COPY $vgpr1
; details:     %8:vgpr_32 = COPY $vgpr0
; details:     %12:sgpr_32 = S_MOV_B32 0
; details:     %13:vgpr_32 = nofpexcept V_MAX_LEGACY_F32_e64 0, %12, 1, %8, 0, 0, implicit $mode, implicit $exec
; details:     %14:vgpr_32 = nofpexcept V_MAX_LEGACY_F32_e64 0, %12, 1, %9, 0, 0, implicit $mode, implicit $exec
; details:     %15:vgpr_32 = nofpexcept V_MAX_LEGACY_F32_e64 0, %12, 1, %10, 0, 0, implicit $mode, implicit $exec
; details:     %16:vgpr_32 = nofpexcept V_MAX_LEGACY_F32_e64 0, %12, 1, %11, 0, 0, implicit $mode, implicit $exec
; details:     $vgpr0 = COPY %13
; details:     $vgpr1 = COPY %14
; details:     $vgpr2 = COPY %15
; details:     $vgpr3 = COPY %16
; details:     SI_RETURN implicit $vgpr0, implicit $vgpr1, implicit $vgpr2, implicit $vgpr3

define <4 x float> @f22(<4 x float> %a0) {
  %v = fneg <4 x float> %a0
  %v.1 = fcmp uge <4 x float> %v, zeroinitializer
  %v.2 = select <4 x i1> %v.1, <4 x float> %v, <4 x float> zeroinitializer
  ret <4 x float> %v.2
}
