; What AMD's pseudocode says of the rows that llc-22 does not select, and of the results and operands that it does not
; use. Each function follows its processor, its row, and machine code that must refine it.

; gfx900 V_MOV_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = V_MOV_B32 %a
;   $vgpr0 = COPY %r
define i32 @V_MOV_B32(i32 %a) {
  ret i32 %a
}

; gfx900 S_MOVK_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = S_MOVK_I32 %a
;   $vgpr0 = COPY %r
define i32 @S_MOVK_I32(i16 %a) {
  %t0 = sext i16 %a to i32
  ret i32 %t0
}

; gfx900 V_CNDMASK_B64
;   %a:vreg_64 = COPY $vgpr0_vgpr1
;   %b:vreg_64 = COPY $vgpr2_vgpr3
;   %c:vgpr_32 = COPY $vgpr4
;   %in:sreg_64 = V_CMP_NE_U32_e64 %c, 0
;   %r:vreg_64 = V_CNDMASK_B64 %a, %b, %in
;   $vgpr0_vgpr1 = COPY %r
define i64 @V_CNDMASK_B64(i64 %a, i64 %b, i32 %c) {
  %t0 = icmp ne i32 %c, 0
  %t1 = select i1 %t0, i64 %b, i64 %a
  ret i64 %t1
}

; gfx900 V_SUBREV_F16
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = V_SUBREV_F16 %a, %b
;   $vgpr0 = COPY %r
define half @V_SUBREV_F16(half %a, half %b) {
  %t0 = fsub half %b, %a
  ret half %t0
}

; tahiti V_FREXP_MANT_F32
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = V_FREXP_MANT_F32 %a
;   $vgpr0 = COPY %r
define float @V_FREXP_MANT_F32.gfx6(float %a) {
  %t0 = call float @llvm.fabs.f32(float %a)
  %t1 = fcmp oeq float %t0, 0x7FF0000000000000
  %t2 = fadd float %a, 0x7FF8000000000000
  %t3 = call { float, i32 } @llvm.frexp.f32.i32(float %a)
  %t4 = extractvalue { float, i32 } %t3, 0
  %t5 = select i1 %t1, float %t2, float %t4
  ret float %t5
}

; tahiti V_FREXP_EXP_I32_F32
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = V_FREXP_EXP_I32_F32 %a
;   $vgpr0 = COPY %r
define i32 @V_FREXP_EXP_I32_F32.gfx6(float %a) {
  %t0 = call float @llvm.fabs.f32(float %a)
  %t1 = fcmp one float %t0, 0x7FF0000000000000
  %t2 = call { float, i32 } @llvm.frexp.f32.i32(float %a)
  %t3 = extractvalue { float, i32 } %t2, 1
  %t4 = select i1 %t1, i32 %t3, i32 -1
  ret i32 %t4
}

; gfx900 V_CVT_I16_F16
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = V_CVT_I16_F16 %a
;   $vgpr0 = COPY %r
define i16 @V_CVT_I16_F16(half %a) {
  %t0 = call i16 @llvm.fptosi.sat.i16.f16(half %a)
  ret i16 %t0
}

; gfx900 V_CVT_U16_F16
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = V_CVT_U16_F16 %a
;   $vgpr0 = COPY %r
define i16 @V_CVT_U16_F16(half %a) {
  %t0 = call i16 @llvm.fptoui.sat.i16.f16(half %a)
  ret i16 %t0
}

; gfx900 V_CVT_I32_F32
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = V_CVT_I32_F32 %a
;   $vgpr0 = COPY %r
define i32 @V_CVT_I32_F32(float %a) {
  %t0 = call i32 @llvm.fptosi.sat.i32.f32(float %a)
  ret i32 %t0
}

; gfx900 V_CVT_U32_F32
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = V_CVT_U32_F32 %a
;   $vgpr0 = COPY %r
define i32 @V_CVT_U32_F32(float %a) {
  %t0 = call i32 @llvm.fptoui.sat.i32.f32(float %a)
  ret i32 %t0
}

; gfx900 V_CVT_PK_I16_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = V_CVT_PK_I16_I32 %a, %b
;   $vgpr0 = COPY %r
define i32 @V_CVT_PK_I16_I32(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.smax.i32(i32 %a, i32 -32768)
  %t1 = call i32 @llvm.smin.i32(i32 %t0, i32 32767)
  %t2 = trunc i32 %t1 to i16
  %t3 = call i32 @llvm.smax.i32(i32 %b, i32 -32768)
  %t4 = call i32 @llvm.smin.i32(i32 %t3, i32 32767)
  %t5 = trunc i32 %t4 to i16
  %t6 = insertelement <2 x i16> poison, i16 %t2, i32 0
  %t7 = insertelement <2 x i16> %t6, i16 %t5, i32 1
  %t8 = bitcast <2 x i16> %t7 to i32
  ret i32 %t8
}

; gfx900 V_CVT_PK_U16_U32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = V_CVT_PK_U16_U32 %a, %b
;   $vgpr0 = COPY %r
define i32 @V_CVT_PK_U16_U32(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.umin.i32(i32 %a, i32 65535)
  %t1 = trunc i32 %t0 to i16
  %t2 = call i32 @llvm.umin.i32(i32 %b, i32 65535)
  %t3 = trunc i32 %t2 to i16
  %t4 = insertelement <2 x i16> poison, i16 %t1, i32 0
  %t5 = insertelement <2 x i16> %t4, i16 %t3, i32 1
  %t6 = bitcast <2 x i16> %t5 to i32
  ret i32 %t6
}

; gfx900 V_SAT_PK_U8_I16
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = V_SAT_PK_U8_I16 %a
;   $vgpr0 = COPY %r
define i16 @V_SAT_PK_U8_I16(i32 %a) {
  %t0 = trunc i32 %a to i16
  %t1 = lshr i32 %a, 16
  %t2 = trunc i32 %t1 to i16
  %t3 = call i16 @llvm.smax.i16(i16 %t0, i16 0)
  %t4 = call i16 @llvm.smin.i16(i16 %t3, i16 255)
  %t5 = trunc i16 %t4 to i8
  %t6 = call i16 @llvm.smax.i16(i16 %t2, i16 0)
  %t7 = call i16 @llvm.smin.i16(i16 %t6, i16 255)
  %t8 = trunc i16 %t7 to i8
  %t9 = insertelement <2 x i8> poison, i8 %t5, i32 0
  %t10 = insertelement <2 x i8> %t9, i8 %t8, i32 1
  %t11 = bitcast <2 x i8> %t10 to i16
  ret i16 %t11
}

; gfx900 V_SUBREV_U32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = V_SUBREV_U32 %a, %b
;   $vgpr0 = COPY %r
define i32 @V_SUBREV_U32(i32 %a, i32 %b) {
  %t0 = sub i32 %b, %a
  ret i32 %t0
}

; gfx900 V_SUBREV_U32+clamp
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = V_SUBREV_U32 %a, %b, 1
;   $vgpr0 = COPY %r
define i32 @V_SUBREV_U32.clamp(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.usub.sat.i32(i32 %b, i32 %a)
  ret i32 %t0
}

; gfx900 V_ADD_CO_U32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32, %m:sreg_64 = V_ADD_CO_U32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = V_CNDMASK_B32_e64 0, 0, 0, 1, %m
define { i32, i32 } @V_ADD_CO_U32(i32 %a, i32 %b) {
  %t0 = add i32 %a, %b
  %t1 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %t2 = extractvalue { i32, i1 } %t1, 1
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 V_SUB_CO_U32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32, %m:sreg_64 = V_SUB_CO_U32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = V_CNDMASK_B32_e64 0, 0, 0, 1, %m
define { i32, i32 } @V_SUB_CO_U32(i32 %a, i32 %b) {
  %t0 = sub i32 %a, %b
  %t1 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %a, i32 %b)
  %t2 = extractvalue { i32, i1 } %t1, 1
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 V_SUBREV_CO_U32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32, %m:sreg_64 = V_SUBREV_CO_U32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = V_CNDMASK_B32_e64 0, 0, 0, 1, %m
define { i32, i32 } @V_SUBREV_CO_U32(i32 %a, i32 %b) {
  %t0 = sub i32 %b, %a
  %t1 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %b, i32 %a)
  %t2 = extractvalue { i32, i1 } %t1, 1
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 V_ADD_CO_U32+clamp
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32, %m:sreg_64 = V_ADD_CO_U32 %a, %b, 1
;   $vgpr0 = COPY %r
;   $vgpr1 = V_CNDMASK_B32_e64 0, 0, 0, 1, %m
define { i32, i32 } @V_ADD_CO_U32.clamp(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.uadd.sat.i32(i32 %a, i32 %b)
  %t1 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %t2 = extractvalue { i32, i1 } %t1, 1
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 V_SUB_CO_U32+clamp
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32, %m:sreg_64 = V_SUB_CO_U32 %a, %b, 1
;   $vgpr0 = COPY %r
;   $vgpr1 = V_CNDMASK_B32_e64 0, 0, 0, 1, %m
define { i32, i32 } @V_SUB_CO_U32.clamp(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.usub.sat.i32(i32 %a, i32 %b)
  %t1 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %a, i32 %b)
  %t2 = extractvalue { i32, i1 } %t1, 1
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 V_SUBREV_CO_U32+clamp
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32, %m:sreg_64 = V_SUBREV_CO_U32 %a, %b, 1
;   $vgpr0 = COPY %r
;   $vgpr1 = V_CNDMASK_B32_e64 0, 0, 0, 1, %m
define { i32, i32 } @V_SUBREV_CO_U32.clamp(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.usub.sat.i32(i32 %b, i32 %a)
  %t1 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %b, i32 %a)
  %t2 = extractvalue { i32, i1 } %t1, 1
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 V_ADDC_U32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %in:sreg_64 = V_CMP_NE_U32_e64 %c, 0
;   %r:vgpr_32, %m:sreg_64 = V_ADDC_U32 %a, %b, %in
;   $vgpr0 = COPY %r
;   $vgpr1 = V_CNDMASK_B32_e64 0, 0, 0, 1, %m
define { i32, i32 } @V_ADDC_U32(i32 %a, i32 %b, i32 %c) {
  %t0 = zext i32 %a to i64
  %t1 = zext i32 %b to i64
  %t2 = add i64 %t0, %t1
  %t3 = icmp ne i32 %c, 0
  %t4 = zext i1 %t3 to i64
  %t5 = add i64 %t2, %t4
  %t6 = trunc i64 %t5 to i32
  %t7 = icmp ugt i64 %t5, 4294967295
  %t8 = zext i1 %t7 to i32
  %t9 = insertvalue { i32, i32 } poison, i32 %t6, 0
  %t10 = insertvalue { i32, i32 } %t9, i32 %t8, 1
  ret { i32, i32 } %t10
}

; gfx900 V_SUBB_U32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %in:sreg_64 = V_CMP_NE_U32_e64 %c, 0
;   %r:vgpr_32, %m:sreg_64 = V_SUBB_U32 %a, %b, %in
;   $vgpr0 = COPY %r
;   $vgpr1 = V_CNDMASK_B32_e64 0, 0, 0, 1, %m
define { i32, i32 } @V_SUBB_U32(i32 %a, i32 %b, i32 %c) {
  %t0 = zext i32 %a to i64
  %t1 = zext i32 %b to i64
  %t2 = sub i64 %t0, %t1
  %t3 = icmp ne i32 %c, 0
  %t4 = zext i1 %t3 to i64
  %t5 = sub i64 %t2, %t4
  %t6 = trunc i64 %t5 to i32
  %t7 = icmp ugt i64 %t5, 4294967295
  %t8 = zext i1 %t7 to i32
  %t9 = insertvalue { i32, i32 } poison, i32 %t6, 0
  %t10 = insertvalue { i32, i32 } %t9, i32 %t8, 1
  ret { i32, i32 } %t10
}

; gfx900 V_SUBBREV_U32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %in:sreg_64 = V_CMP_NE_U32_e64 %c, 0
;   %r:vgpr_32, %m:sreg_64 = V_SUBBREV_U32 %a, %b, %in
;   $vgpr0 = COPY %r
;   $vgpr1 = V_CNDMASK_B32_e64 0, 0, 0, 1, %m
define { i32, i32 } @V_SUBBREV_U32(i32 %a, i32 %b, i32 %c) {
  %t0 = zext i32 %b to i64
  %t1 = zext i32 %a to i64
  %t2 = sub i64 %t0, %t1
  %t3 = icmp ne i32 %c, 0
  %t4 = zext i1 %t3 to i64
  %t5 = sub i64 %t2, %t4
  %t6 = trunc i64 %t5 to i32
  %t7 = icmp ugt i64 %t5, 4294967295
  %t8 = zext i1 %t7 to i32
  %t9 = insertvalue { i32, i32 } poison, i32 %t6, 0
  %t10 = insertvalue { i32, i32 } %t9, i32 %t8, 1
  ret { i32, i32 } %t10
}

; gfx900 S_ADD_U32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_ADD_U32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_ADD_U32(i32 %a, i32 %b) {
  %t0 = add i32 %a, %b
  %t1 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %t2 = extractvalue { i32, i1 } %t1, 1
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_SUB_U32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_SUB_U32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_SUB_U32(i32 %a, i32 %b) {
  %t0 = sub i32 %a, %b
  %t1 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %a, i32 %b)
  %t2 = extractvalue { i32, i1 } %t1, 1
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_ADD_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_ADD_I32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_ADD_I32(i32 %a, i32 %b) {
  %t0 = add i32 %a, %b
  %t1 = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  %t2 = extractvalue { i32, i1 } %t1, 1
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_ADDK_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_ADDK_I32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_ADDK_I32(i32 %a, i16 %b) {
  %t0 = sext i16 %b to i32
  %t1 = add i32 %a, %t0
  %t2 = sext i16 %b to i32
  %t3 = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %t2)
  %t4 = extractvalue { i32, i1 } %t3, 1
  %t5 = zext i1 %t4 to i32
  %t6 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t7 = insertvalue { i32, i32 } %t6, i32 %t5, 1
  ret { i32, i32 } %t7
}

; gfx900 S_MULK_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_MULK_I32 %a, %b
;   $vgpr0 = COPY %r
define i32 @S_MULK_I32(i32 %a, i16 %b) {
  %t0 = sext i16 %b to i32
  %t1 = mul i32 %a, %t0
  ret i32 %t1
}

; gfx900 S_SUB_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_SUB_I32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_SUB_I32(i32 %a, i32 %b) {
  %t0 = sub i32 %a, %b
  %t1 = call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 %a, i32 %b)
  %t2 = extractvalue { i32, i1 } %t1, 1
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_ADDC_U32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   S_CMP_LG_U32 %c, 0
;   %r:vgpr_32 = S_ADDC_U32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_ADDC_U32(i32 %a, i32 %b, i32 %c) {
  %t0 = zext i32 %a to i64
  %t1 = zext i32 %b to i64
  %t2 = add i64 %t0, %t1
  %t3 = icmp ne i32 %c, 0
  %t4 = zext i1 %t3 to i64
  %t5 = add i64 %t2, %t4
  %t6 = trunc i64 %t5 to i32
  %t7 = icmp ugt i64 %t5, 4294967295
  %t8 = zext i1 %t7 to i32
  %t9 = insertvalue { i32, i32 } poison, i32 %t6, 0
  %t10 = insertvalue { i32, i32 } %t9, i32 %t8, 1
  ret { i32, i32 } %t10
}

; gfx900 S_SUBB_U32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   S_CMP_LG_U32 %c, 0
;   %r:vgpr_32 = S_SUBB_U32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_SUBB_U32(i32 %a, i32 %b, i32 %c) {
  %t0 = zext i32 %a to i64
  %t1 = zext i32 %b to i64
  %t2 = sub i64 %t0, %t1
  %t3 = icmp ne i32 %c, 0
  %t4 = zext i1 %t3 to i64
  %t5 = sub i64 %t2, %t4
  %t6 = trunc i64 %t5 to i32
  %t7 = icmp ugt i64 %t5, 4294967295
  %t8 = zext i1 %t7 to i32
  %t9 = insertvalue { i32, i32 } poison, i32 %t6, 0
  %t10 = insertvalue { i32, i32 } %t9, i32 %t8, 1
  ret { i32, i32 } %t10
}

; gfx900 S_ABS_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = S_ABS_I32 %a
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_ABS_I32(i32 %a) {
  %t0 = call i32 @llvm.abs.i32(i32 %a, i1 false)
  %t1 = icmp ne i32 %t0, 0
  %t2 = zext i1 %t1 to i32
  %t3 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t4 = insertvalue { i32, i32 } %t3, i32 %t2, 1
  ret { i32, i32 } %t4
}

; gfx900 S_ABSDIFF_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_ABSDIFF_I32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_ABSDIFF_I32(i32 %a, i32 %b) {
  %t0 = sub i32 %a, %b
  %t1 = call i32 @llvm.abs.i32(i32 %t0, i1 false)
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 V_MAD_U32_U16
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_MAD_U32_U16 %a, %b, %c
;   $vgpr0 = COPY %r
define i32 @V_MAD_U32_U16(i16 %a, i16 %b, i32 %c) {
  %t0 = zext i16 %a to i32
  %t1 = zext i16 %b to i32
  %t2 = mul i32 %t0, %t1
  %t3 = add i32 %t2, %c
  ret i32 %t3
}

; gfx900 V_MAD_I32_I16
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_MAD_I32_I16 %a, %b, %c
;   $vgpr0 = COPY %r
define i32 @V_MAD_I32_I16(i16 %a, i16 %b, i32 %c) {
  %t0 = sext i16 %a to i32
  %t1 = sext i16 %b to i32
  %t2 = mul i32 %t0, %t1
  %t3 = add i32 %t2, %c
  ret i32 %t3
}

; gfx900 V_MAD_U64_U32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vreg_64 = COPY $vgpr2_vgpr3
;   %r:vreg_64, %m:sreg_64 = V_MAD_U64_U32 %a, %b, %c
;   $vgpr0_vgpr1 = COPY %r
;   $vgpr2 = V_CNDMASK_B32_e64 0, 0, 0, 1, %m
define { i64, i32 } @V_MAD_U64_U32(i32 %a, i32 %b, i64 %c) {
  %t0 = zext i32 %a to i64
  %t1 = zext i32 %b to i64
  %t2 = mul i64 %t0, %t1
  %t3 = add i64 %t2, %c
  %t4 = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %t2, i64 %c)
  %t5 = extractvalue { i64, i1 } %t4, 1
  %t6 = zext i1 %t5 to i32
  %t7 = insertvalue { i64, i32 } poison, i64 %t3, 0
  %t8 = insertvalue { i64, i32 } %t7, i32 %t6, 1
  ret { i64, i32 } %t8
}

; gfx900 V_MAD_I64_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vreg_64 = COPY $vgpr2_vgpr3
;   %r:vreg_64, %m:sreg_64 = V_MAD_I64_I32 %a, %b, %c
;   $vgpr0_vgpr1 = COPY %r
;   $vgpr2 = V_CNDMASK_B32_e64 0, 0, 0, 1, %m
define { i64, i32 } @V_MAD_I64_I32(i32 %a, i32 %b, i64 %c) {
  %t0 = sext i32 %a to i64
  %t1 = sext i32 %b to i64
  %t2 = mul i64 %t0, %t1
  %t3 = add i64 %t2, %c
  %t4 = sext i64 %t2 to i65
  %t5 = sext i64 %c to i65
  %t6 = add i65 %t4, %t5
  %t7 = lshr i65 %t6, 64
  %t8 = trunc i65 %t7 to i1
  %t9 = zext i1 %t8 to i32
  %t10 = insertvalue { i64, i32 } poison, i64 %t3, 0
  %t11 = insertvalue { i64, i32 } %t10, i32 %t9, 1
  ret { i64, i32 } %t11
}

; gfx900 S_MIN_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_MIN_I32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_MIN_I32(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %t1 = icmp slt i32 %a, %b
  %t2 = zext i1 %t1 to i32
  %t3 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t4 = insertvalue { i32, i32 } %t3, i32 %t2, 1
  ret { i32, i32 } %t4
}

; gfx900 S_MAX_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_MAX_I32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_MAX_I32(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.smax.i32(i32 %a, i32 %b)
  %t1 = icmp eq i32 %a, %b
  %t2 = icmp sgt i32 %a, %b
  %t3 = select i1 %t1, i1 undef, i1 %t2
  %t4 = zext i1 %t3 to i32
  %t5 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t6 = insertvalue { i32, i32 } %t5, i32 %t4, 1
  ret { i32, i32 } %t6
}

; gfx900 S_MIN_U32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_MIN_U32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_MIN_U32(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.umin.i32(i32 %a, i32 %b)
  %t1 = icmp ult i32 %a, %b
  %t2 = zext i1 %t1 to i32
  %t3 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t4 = insertvalue { i32, i32 } %t3, i32 %t2, 1
  ret { i32, i32 } %t4
}

; gfx900 S_MAX_U32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_MAX_U32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_MAX_U32(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.umax.i32(i32 %a, i32 %b)
  %t1 = icmp eq i32 %a, %b
  %t2 = icmp ugt i32 %a, %b
  %t3 = select i1 %t1, i1 undef, i1 %t2
  %t4 = zext i1 %t3 to i32
  %t5 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t6 = insertvalue { i32, i32 } %t5, i32 %t4, 1
  ret { i32, i32 } %t6
}

; gfx900 S_AND_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_AND_B32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_AND_B32(i32 %a, i32 %b) {
  %t0 = and i32 %a, %b
  %t1 = icmp ne i32 %t0, 0
  %t2 = zext i1 %t1 to i32
  %t3 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t4 = insertvalue { i32, i32 } %t3, i32 %t2, 1
  ret { i32, i32 } %t4
}

; gfx900 S_OR_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_OR_B32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_OR_B32(i32 %a, i32 %b) {
  %t0 = or i32 %a, %b
  %t1 = icmp ne i32 %t0, 0
  %t2 = zext i1 %t1 to i32
  %t3 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t4 = insertvalue { i32, i32 } %t3, i32 %t2, 1
  ret { i32, i32 } %t4
}

; gfx900 S_XOR_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_XOR_B32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_XOR_B32(i32 %a, i32 %b) {
  %t0 = xor i32 %a, %b
  %t1 = icmp ne i32 %t0, 0
  %t2 = zext i1 %t1 to i32
  %t3 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t4 = insertvalue { i32, i32 } %t3, i32 %t2, 1
  ret { i32, i32 } %t4
}

; gfx900 S_NAND_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_NAND_B32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_NAND_B32(i32 %a, i32 %b) {
  %t0 = and i32 %a, %b
  %t1 = xor i32 %t0, -1
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_NOR_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_NOR_B32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_NOR_B32(i32 %a, i32 %b) {
  %t0 = or i32 %a, %b
  %t1 = xor i32 %t0, -1
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_XNOR_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_XNOR_B32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_XNOR_B32(i32 %a, i32 %b) {
  %t0 = xor i32 %a, %b
  %t1 = xor i32 %t0, -1
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_ANDN2_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_ANDN2_B32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_ANDN2_B32(i32 %a, i32 %b) {
  %t0 = xor i32 %b, -1
  %t1 = and i32 %a, %t0
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_ORN2_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_ORN2_B32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_ORN2_B32(i32 %a, i32 %b) {
  %t0 = xor i32 %b, -1
  %t1 = or i32 %a, %t0
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_NOT_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = S_NOT_B32 %a
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_NOT_B32(i32 %a) {
  %t0 = xor i32 %a, -1
  %t1 = icmp ne i32 %t0, 0
  %t2 = zext i1 %t1 to i32
  %t3 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t4 = insertvalue { i32, i32 } %t3, i32 %t2, 1
  ret { i32, i32 } %t4
}

; gfx900 V_LSHL_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = V_LSHL_B32 %a, %b
;   $vgpr0 = COPY %r
define i32 @V_LSHL_B32(i32 %a, i32 %b) {
  %t0 = and i32 %b, 31
  %t1 = shl i32 %a, %t0
  ret i32 %t1
}

; gfx900 V_LSHR_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = V_LSHR_B32 %a, %b
;   $vgpr0 = COPY %r
define i32 @V_LSHR_B32(i32 %a, i32 %b) {
  %t0 = and i32 %b, 31
  %t1 = lshr i32 %a, %t0
  ret i32 %t1
}

; gfx900 V_ASHR_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = V_ASHR_I32 %a, %b
;   $vgpr0 = COPY %r
define i32 @V_ASHR_I32(i32 %a, i32 %b) {
  %t0 = and i32 %b, 31
  %t1 = ashr i32 %a, %t0
  ret i32 %t1
}

; gfx900 S_LSHL_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_LSHL_B32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_LSHL_B32(i32 %a, i32 %b) {
  %t0 = and i32 %b, 31
  %t1 = shl i32 %a, %t0
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_LSHR_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_LSHR_B32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_LSHR_B32(i32 %a, i32 %b) {
  %t0 = and i32 %b, 31
  %t1 = lshr i32 %a, %t0
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_ASHR_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_ASHR_I32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_ASHR_I32(i32 %a, i32 %b) {
  %t0 = and i32 %b, 31
  %t1 = ashr i32 %a, %t0
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 V_ALIGNBYTE_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_ALIGNBYTE_B32 %a, %b, %c
;   $vgpr0 = COPY %r
define i32 @V_ALIGNBYTE_B32(i32 %a, i32 %b, i32 %c) {
  %t0 = zext i32 %a to i64
  %t1 = shl i64 %t0, 32
  %t2 = zext i32 %b to i64
  %t3 = or i64 %t1, %t2
  %t4 = and i32 %c, 3
  %t5 = mul i32 %t4, 8
  %t6 = zext i32 %t5 to i64
  %t7 = lshr i64 %t3, %t6
  %t8 = trunc i64 %t7 to i32
  ret i32 %t8
}

; gfx900 V_BFE_U32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_BFE_U32 %a, %b, %c
;   $vgpr0 = COPY %r
define i32 @V_BFE_U32(i32 %a, i32 %b, i32 %c) {
  %t0 = and i32 %b, 31
  %t1 = lshr i32 %a, %t0
  %t2 = and i32 %c, 31
  %t3 = shl i32 1, %t2
  %t4 = add i32 %t3, -1
  %t5 = and i32 %t1, %t4
  ret i32 %t5
}

; gfx900 V_BFE_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_BFE_I32 %a, %b, %c
;   $vgpr0 = COPY %r
define i32 @V_BFE_I32(i32 %a, i32 %b, i32 %c) {
  %t0 = and i32 %b, 31
  %t1 = ashr i32 %a, %t0
  %t2 = and i32 %c, 31
  %t3 = sub i32 32, %t2
  %t4 = icmp eq i32 %t2, 0
  %t5 = shl i32 %t1, %t3
  %t6 = ashr i32 %t5, %t3
  %t7 = select i1 %t4, i32 0, i32 %t6
  ret i32 %t7
}

; gfx900 S_BFE_U32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_BFE_U32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_BFE_U32(i32 %a, i32 %b) {
  %t0 = lshr i32 %b, 16
  %t1 = and i32 %t0, 127
  %t2 = icmp ugt i32 %t1, 31
  %t3 = and i32 %b, 31
  %t4 = lshr i32 %a, %t3
  %t5 = shl i32 1, %t1
  %t6 = add i32 %t5, -1
  %t7 = and i32 %t4, %t6
  %t8 = select i1 %t2, i32 %t4, i32 %t7
  %t9 = icmp ne i32 %t8, 0
  %t10 = zext i1 %t9 to i32
  %t11 = insertvalue { i32, i32 } poison, i32 %t8, 0
  %t12 = insertvalue { i32, i32 } %t11, i32 %t10, 1
  ret { i32, i32 } %t12
}

; gfx900 S_BFE_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_BFE_I32 %a, %b
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_BFE_I32(i32 %a, i32 %b) {
  %t0 = lshr i32 %b, 16
  %t1 = and i32 %t0, 127
  %t2 = icmp ugt i32 %t1, 31
  %t3 = and i32 %b, 31
  %t4 = ashr i32 %a, %t3
  %t5 = sub i32 32, %t1
  %t6 = icmp eq i32 %t1, 0
  %t7 = shl i32 %t4, %t5
  %t8 = ashr i32 %t7, %t5
  %t9 = select i1 %t6, i32 0, i32 %t8
  %t10 = select i1 %t2, i32 %t4, i32 %t9
  %t11 = icmp ne i32 %t10, 0
  %t12 = zext i1 %t11 to i32
  %t13 = insertvalue { i32, i32 } poison, i32 %t10, 0
  %t14 = insertvalue { i32, i32 } %t13, i32 %t12, 1
  ret { i32, i32 } %t14
}

; gfx900 S_BITSET0_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_BITSET0_B32 %a, %b
;   $vgpr0 = COPY %r
define i32 @S_BITSET0_B32(i32 %a, i32 %b) {
  %t0 = and i32 %a, 31
  %t1 = shl i32 1, %t0
  %t2 = xor i32 %t1, -1
  %t3 = and i32 %b, %t2
  ret i32 %t3
}

; gfx900 S_BITSET1_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = S_BITSET1_B32 %a, %b
;   $vgpr0 = COPY %r
define i32 @S_BITSET1_B32(i32 %a, i32 %b) {
  %t0 = and i32 %a, 31
  %t1 = shl i32 1, %t0
  %t2 = or i32 %b, %t1
  ret i32 %t2
}

; gfx900 S_BITCMP0_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   S_BITCMP0_B32 %a, %b
;   $vgpr0 = S_CSELECT_B32 1, 0
define i32 @S_BITCMP0_B32(i32 %a, i32 %b) {
  %t0 = and i32 %b, 31
  %t1 = shl i32 1, %t0
  %t2 = and i32 %a, %t1
  %t3 = icmp eq i32 %t2, 0
  %t4 = zext i1 %t3 to i32
  ret i32 %t4
}

; gfx900 S_BITCMP1_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   S_BITCMP1_B32 %a, %b
;   $vgpr0 = S_CSELECT_B32 1, 0
define i32 @S_BITCMP1_B32(i32 %a, i32 %b) {
  %t0 = and i32 %b, 31
  %t1 = shl i32 1, %t0
  %t2 = and i32 %a, %t1
  %t3 = icmp ne i32 %t2, 0
  %t4 = zext i1 %t3 to i32
  ret i32 %t4
}

; gfx900 S_BCNT1_I32_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = S_BCNT1_I32_B32 %a
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_BCNT1_I32_B32(i32 %a) {
  %t0 = call i32 @llvm.ctpop.i32(i32 %a)
  %t1 = icmp ne i32 %t0, 0
  %t2 = zext i1 %t1 to i32
  %t3 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t4 = insertvalue { i32, i32 } %t3, i32 %t2, 1
  ret { i32, i32 } %t4
}

; gfx900 S_BCNT0_I32_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = S_BCNT0_I32_B32 %a
;   $vgpr0 = COPY %r
;   $vgpr1 = S_CSELECT_B32 1, 0
define { i32, i32 } @S_BCNT0_I32_B32(i32 %a) {
  %t0 = call i32 @llvm.ctpop.i32(i32 %a)
  %t1 = sub i32 32, %t0
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 V_FFBH_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = V_FFBH_I32 %a
;   $vgpr0 = COPY %r
define i32 @V_FFBH_I32(i32 %a) {
  %t0 = add i32 %a, 1
  %t1 = icmp ult i32 %t0, 2
  %t2 = icmp slt i32 %a, 0
  %t3 = xor i32 %a, -1
  %t4 = select i1 %t2, i32 %t3, i32 %a
  %t5 = call i32 @llvm.ctlz.i32(i32 %t4, i1 true)
  %t6 = select i1 %t1, i32 -1, i32 %t5
  ret i32 %t6
}

; gfx906 V_DOT2_I32_I16
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_DOT2_I32_I16 8, %a, 8, %b, 8, %c, 0
;   $vgpr0 = COPY %r
define i32 @V_DOT2_I32_I16(i32 %a, i32 %b, i32 %c) {
  %va = bitcast i32 %a to <2 x i16>
  %vb = bitcast i32 %b to <2 x i16>
  %x = sext <2 x i16> %va to <2 x i32>
  %y = sext <2 x i16> %vb to <2 x i32>
  %p = mul <2 x i32> %x, %y
  %s = call i32 @llvm.vector.reduce.add(<2 x i32> %p)
  %r = add i32 %s, %c
  ret i32 %r
}

; gfx906 V_DOT2_I32_I16+clamp
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_DOT2_I32_I16 8, %a, 8, %b, 8, %c, 1
;   $vgpr0 = COPY %r
define i32 @V_DOT2_I32_I16_clamp(i32 %a, i32 %b, i32 %c) {
  %va = bitcast i32 %a to <2 x i16>
  %vb = bitcast i32 %b to <2 x i16>
  %x = sext <2 x i16> %va to <2 x i35>
  %y = sext <2 x i16> %vb to <2 x i35>
  %p = mul <2 x i35> %x, %y
  %s = call i35 @llvm.vector.reduce.add(<2 x i35> %p)
  %k = sext i32 %c to i35
  %t = add i35 %s, %k
  %u = call i35 @llvm.smax(i35 %t, i35 -2147483648)
  %v = call i35 @llvm.smin(i35 %u, i35 2147483647)
  %r = trunc i35 %v to i32
  ret i32 %r
}

; gfx906 V_DOT2_U32_U16
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_DOT2_U32_U16 8, %a, 8, %b, 8, %c, 0
;   $vgpr0 = COPY %r
define i32 @V_DOT2_U32_U16(i32 %a, i32 %b, i32 %c) {
  %va = bitcast i32 %a to <2 x i16>
  %vb = bitcast i32 %b to <2 x i16>
  %x = zext <2 x i16> %va to <2 x i32>
  %y = zext <2 x i16> %vb to <2 x i32>
  %p = mul <2 x i32> %x, %y
  %s = call i32 @llvm.vector.reduce.add(<2 x i32> %p)
  %r = add i32 %s, %c
  ret i32 %r
}

; gfx906 V_DOT2_U32_U16+clamp
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_DOT2_U32_U16 8, %a, 8, %b, 8, %c, 1
;   $vgpr0 = COPY %r
define i32 @V_DOT2_U32_U16_clamp(i32 %a, i32 %b, i32 %c) {
  %va = bitcast i32 %a to <2 x i16>
  %vb = bitcast i32 %b to <2 x i16>
  %x = zext <2 x i16> %va to <2 x i35>
  %y = zext <2 x i16> %vb to <2 x i35>
  %p = mul <2 x i35> %x, %y
  %s = call i35 @llvm.vector.reduce.add(<2 x i35> %p)
  %k = zext i32 %c to i35
  %t = add i35 %s, %k
  %v = call i35 @llvm.umin(i35 %t, i35 4294967295)
  %r = trunc i35 %v to i32
  ret i32 %r
}

; gfx906 V_DOT4_I32_I8
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_DOT4_I32_I8 8, %a, 8, %b, 8, %c, 0
;   $vgpr0 = COPY %r
define i32 @V_DOT4_I32_I8(i32 %a, i32 %b, i32 %c) {
  %va = bitcast i32 %a to <4 x i8>
  %vb = bitcast i32 %b to <4 x i8>
  %x = sext <4 x i8> %va to <4 x i32>
  %y = sext <4 x i8> %vb to <4 x i32>
  %p = mul <4 x i32> %x, %y
  %s = call i32 @llvm.vector.reduce.add(<4 x i32> %p)
  %r = add i32 %s, %c
  ret i32 %r
}

; gfx906 V_DOT4_I32_I8+clamp
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_DOT4_I32_I8 8, %a, 8, %b, 8, %c, 1
;   $vgpr0 = COPY %r
define i32 @V_DOT4_I32_I8_clamp(i32 %a, i32 %b, i32 %c) {
  %va = bitcast i32 %a to <4 x i8>
  %vb = bitcast i32 %b to <4 x i8>
  %x = sext <4 x i8> %va to <4 x i35>
  %y = sext <4 x i8> %vb to <4 x i35>
  %p = mul <4 x i35> %x, %y
  %s = call i35 @llvm.vector.reduce.add(<4 x i35> %p)
  %k = sext i32 %c to i35
  %t = add i35 %s, %k
  %u = call i35 @llvm.smax(i35 %t, i35 -2147483648)
  %v = call i35 @llvm.smin(i35 %u, i35 2147483647)
  %r = trunc i35 %v to i32
  ret i32 %r
}

; gfx906 V_DOT4_U32_U8
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_DOT4_U32_U8 8, %a, 8, %b, 8, %c, 0
;   $vgpr0 = COPY %r
define i32 @V_DOT4_U32_U8(i32 %a, i32 %b, i32 %c) {
  %va = bitcast i32 %a to <4 x i8>
  %vb = bitcast i32 %b to <4 x i8>
  %x = zext <4 x i8> %va to <4 x i32>
  %y = zext <4 x i8> %vb to <4 x i32>
  %p = mul <4 x i32> %x, %y
  %s = call i32 @llvm.vector.reduce.add(<4 x i32> %p)
  %r = add i32 %s, %c
  ret i32 %r
}

; gfx906 V_DOT4_U32_U8+clamp
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_DOT4_U32_U8 8, %a, 8, %b, 8, %c, 1
;   $vgpr0 = COPY %r
define i32 @V_DOT4_U32_U8_clamp(i32 %a, i32 %b, i32 %c) {
  %va = bitcast i32 %a to <4 x i8>
  %vb = bitcast i32 %b to <4 x i8>
  %x = zext <4 x i8> %va to <4 x i35>
  %y = zext <4 x i8> %vb to <4 x i35>
  %p = mul <4 x i35> %x, %y
  %s = call i35 @llvm.vector.reduce.add(<4 x i35> %p)
  %k = zext i32 %c to i35
  %t = add i35 %s, %k
  %v = call i35 @llvm.umin(i35 %t, i35 4294967295)
  %r = trunc i35 %v to i32
  ret i32 %r
}

; gfx906 V_DOT8_I32_I4
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_DOT8_I32_I4 8, %a, 8, %b, 8, %c, 0
;   $vgpr0 = COPY %r
define i32 @V_DOT8_I32_I4(i32 %a, i32 %b, i32 %c) {
  %va = bitcast i32 %a to <8 x i4>
  %vb = bitcast i32 %b to <8 x i4>
  %x = sext <8 x i4> %va to <8 x i32>
  %y = sext <8 x i4> %vb to <8 x i32>
  %p = mul <8 x i32> %x, %y
  %s = call i32 @llvm.vector.reduce.add(<8 x i32> %p)
  %r = add i32 %s, %c
  ret i32 %r
}

; gfx906 V_DOT8_I32_I4+clamp
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_DOT8_I32_I4 8, %a, 8, %b, 8, %c, 1
;   $vgpr0 = COPY %r
define i32 @V_DOT8_I32_I4_clamp(i32 %a, i32 %b, i32 %c) {
  %va = bitcast i32 %a to <8 x i4>
  %vb = bitcast i32 %b to <8 x i4>
  %x = sext <8 x i4> %va to <8 x i35>
  %y = sext <8 x i4> %vb to <8 x i35>
  %p = mul <8 x i35> %x, %y
  %s = call i35 @llvm.vector.reduce.add(<8 x i35> %p)
  %k = sext i32 %c to i35
  %t = add i35 %s, %k
  %u = call i35 @llvm.smax(i35 %t, i35 -2147483648)
  %v = call i35 @llvm.smin(i35 %u, i35 2147483647)
  %r = trunc i35 %v to i32
  ret i32 %r
}

; gfx906 V_DOT8_U32_U4
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_DOT8_U32_U4 8, %a, 8, %b, 8, %c, 0
;   $vgpr0 = COPY %r
define i32 @V_DOT8_U32_U4(i32 %a, i32 %b, i32 %c) {
  %va = bitcast i32 %a to <8 x i4>
  %vb = bitcast i32 %b to <8 x i4>
  %x = zext <8 x i4> %va to <8 x i32>
  %y = zext <8 x i4> %vb to <8 x i32>
  %p = mul <8 x i32> %x, %y
  %s = call i32 @llvm.vector.reduce.add(<8 x i32> %p)
  %r = add i32 %s, %c
  ret i32 %r
}

; gfx906 V_DOT8_U32_U4+clamp
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_DOT8_U32_U4 8, %a, 8, %b, 8, %c, 1
;   $vgpr0 = COPY %r
define i32 @V_DOT8_U32_U4_clamp(i32 %a, i32 %b, i32 %c) {
  %va = bitcast i32 %a to <8 x i4>
  %vb = bitcast i32 %b to <8 x i4>
  %x = zext <8 x i4> %va to <8 x i35>
  %y = zext <8 x i4> %vb to <8 x i35>
  %p = mul <8 x i35> %x, %y
  %s = call i35 @llvm.vector.reduce.add(<8 x i35> %p)
  %k = zext i32 %c to i35
  %t = add i35 %s, %k
  %v = call i35 @llvm.umin(i35 %t, i35 4294967295)
  %r = trunc i35 %v to i32
  ret i32 %r
}

; gfx1100 V_DOT4_I32_IU8
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_DOT4_I32_IU8 9, %a, 8, %b, 8, %c, 0
;   $vgpr0 = COPY %r
define i32 @V_DOT4_I32_IU8(i32 %a, i32 %b, i32 %c) {
  %va = bitcast i32 %a to <4 x i8>
  %vb = bitcast i32 %b to <4 x i8>
  %x = sext <4 x i8> %va to <4 x i32>
  %y = zext <4 x i8> %vb to <4 x i32>
  %p = mul <4 x i32> %x, %y
  %s = call i32 @llvm.vector.reduce.add(<4 x i32> %p)
  %r = add i32 %s, %c
  ret i32 %r
}

; gfx1100 V_DOT4_I32_IU8+clamp
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_DOT4_I32_IU8 9, %a, 8, %b, 8, %c, 1
;   $vgpr0 = COPY %r
define i32 @V_DOT4_I32_IU8_clamp(i32 %a, i32 %b, i32 %c) {
  %va = bitcast i32 %a to <4 x i8>
  %vb = bitcast i32 %b to <4 x i8>
  %x = sext <4 x i8> %va to <4 x i32>
  %y = zext <4 x i8> %vb to <4 x i32>
  %p = mul <4 x i32> %x, %y
  %s = call i32 @llvm.vector.reduce.add(<4 x i32> %p)
  %r = call i32 @llvm.sadd.sat(i32 %s, i32 %c)
  ret i32 %r
}

; gfx1100 V_DOT8_I32_IU4
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_DOT8_I32_IU4 8, %a, 9, %b, 8, %c, 0
;   $vgpr0 = COPY %r
define i32 @V_DOT8_I32_IU4(i32 %a, i32 %b, i32 %c) {
  %va = bitcast i32 %a to <8 x i4>
  %vb = bitcast i32 %b to <8 x i4>
  %x = zext <8 x i4> %va to <8 x i32>
  %y = sext <8 x i4> %vb to <8 x i32>
  %p = mul <8 x i32> %x, %y
  %s = call i32 @llvm.vector.reduce.add(<8 x i32> %p)
  %r = add i32 %s, %c
  ret i32 %r
}

; gfx1100 V_DOT8_I32_IU4+clamp
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_DOT8_I32_IU4 8, %a, 9, %b, 8, %c, 1
;   $vgpr0 = COPY %r
define i32 @V_DOT8_I32_IU4_clamp(i32 %a, i32 %b, i32 %c) {
  %va = bitcast i32 %a to <8 x i4>
  %vb = bitcast i32 %b to <8 x i4>
  %x = zext <8 x i4> %va to <8 x i32>
  %y = sext <8 x i4> %vb to <8 x i32>
  %p = mul <8 x i32> %x, %y
  %s = call i32 @llvm.vector.reduce.add(<8 x i32> %p)
  %r = call i32 @llvm.sadd.sat(i32 %s, i32 %c)
  ret i32 %r
}

; gfx900 V_RCP_F16
;   %r:vgpr_32 = V_RCP_F16 16400
;   $vgpr0 = COPY %r
define i16 @V_RCP_F16() {
  %up = freeze i1 undef
  %r = select i1 %up, i16 14305, i16 14304
  ret i16 %r
}

; gfx900 V_RCP_F32
;   %r:vgpr_32 = V_RCP_F32 1077936128
;   $vgpr0 = COPY %r
define i32 @V_RCP_F32() {
  %up = freeze i1 undef
  %r = select i1 %up, i32 1051372203, i32 1051372202
  ret i32 %r
}

; gfx900 V_RCP_F64
;   %v:vreg_64 = V_RCP_F64 4613937818241073152
;   %e:vreg_64 = V_SUB_U64 %v, 4599676418884195669
;   %k:sreg_64 = V_CMP_LE_U64_e64 %e, 1073741824
;   %r:vgpr_32 = V_CNDMASK_B32 0, 1, %k
;   $vgpr0 = COPY %r
define i32 @V_RCP_F64() {
  ret i32 1
}

; gfx900 V_RSQ_F16
;   %r:vgpr_32 = V_RSQ_F16 16444
;   $vgpr0 = COPY %r
define i16 @V_RSQ_F16() {
  %up = freeze i1 undef
  %r = select i1 %up, i16 14720, i16 14719
  ret i16 %r
}

; gfx900 V_RSQ_F32
;   %r:vgpr_32 = V_RSQ_F32 1077936128
;   $vgpr0 = COPY %r
define i32 @V_RSQ_F32() {
  %up = freeze i1 undef
  %r = select i1 %up, i32 1058262331, i32 1058262330
  ret i32 %r
}

; gfx900 V_RSQ_F64
;   %v:vreg_64 = V_RSQ_F64 4613937818241073152
;   %e:vreg_64 = V_SUB_U64 %v, 4603375527922774813
;   %k:sreg_64 = V_CMP_LE_U64_e64 %e, 1073741824
;   %r:vgpr_32 = V_CNDMASK_B32 0, 1, %k
;   $vgpr0 = COPY %r
define i32 @V_RSQ_F64() {
  ret i32 1
}

; gfx900 V_SQRT_F16
;   %r:vgpr_32 = V_SQRT_F16 16393
;   $vgpr0 = COPY %r
define i16 @V_SQRT_F16() {
  %up = freeze i1 undef
  %r = select i1 %up, i16 15791, i16 15790
  ret i16 %r
}

; gfx900 V_SQRT_F32
;   %r:vgpr_32 = V_SQRT_F32 1077936128
;   $vgpr0 = COPY %r
define i32 @V_SQRT_F32() {
  %up = freeze i1 undef
  %r = select i1 %up, i32 1071494104, i32 1071494103
  ret i32 %r
}

; gfx900 V_SQRT_F64
;   %v:vreg_64 = V_SQRT_F64 4613937818241073152
;   %e:vreg_64 = V_SUB_U64 %v, 4610479282007329962
;   %k:sreg_64 = V_CMP_LE_U64_e64 %e, 1073741824
;   %r:vgpr_32 = V_CNDMASK_B32 0, 1, %k
;   $vgpr0 = COPY %r
define i32 @V_SQRT_F64() {
  ret i32 1
}

; gfx900 V_FRACT_F32
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = V_FRACT_F32 %a
;   $vgpr0 = COPY %r
define float @V_FRACT_F32(float %a) {
  %f = call float @llvm.floor(float %a)
  %t = fsub float %a, %f
  %one = fcmp oeq float %t, 1.0
  %r = select i1 %one, float 0x3FEFFFFFE0000000, float %t
  ret float %r
}

; tahiti V_FRACT_F64
;   %r:vreg_64 = V_FRACT_F64 13836746905142427648
;   $vgpr0_vgpr1 = COPY %r
define double @V_FRACT_F64_gfx6() {
  ret double 0.25
}

; gfx1100 V_CVT_I32_I16
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = V_CVT_I32_I16 %a
;   $vgpr0 = COPY %r
define i32 @V_CVT_I32_I16(i16 %a) {
  %r = sext i16 %a to i32
  ret i32 %r
}

; gfx1100 V_CVT_U32_U16
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = V_CVT_U32_U16 %a
;   $vgpr0 = COPY %r
define i32 @V_CVT_U32_U16(i16 %a) {
  %r = zext i16 %a to i32
  ret i32 %r
}

; gfx900 V_MBCNT_LO_U32_B32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = V_MBCNT_LO_U32_B32 %a, %b
;   $vgpr0 = COPY %r
define i32 @V_MBCNT_LO_U32_B32(i32 %a, i32 %b) {
  %lane = shl i32 1, 0
  %below = sub i32 %lane, 1
  %m = and i32 %a, %below
  %n = call i32 @llvm.ctpop(i32 %m)
  %r = add i32 %n, %b
  ret i32 %r
}

; gfx900 V_SAD_U8
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_SAD_U8 %a, %b, %c
;   $vgpr0 = COPY %r
define i32 @V_SAD_U8(i32 %a, i32 %b, i32 %c) {
  %t0 = bitcast i32 %a to <4 x i8>
  %t1 = bitcast i32 %b to <4 x i8>
  %t2 = icmp ugt <4 x i8> %t0, %t1
  %t3 = sub <4 x i8> %t0, %t1
  %t4 = sub <4 x i8> %t1, %t0
  %t5 = select <4 x i1> %t2, <4 x i8> %t3, <4 x i8> %t4
  %t6 = zext <4 x i8> %t5 to <4 x i32>
  %t7 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %t6)
  %t8 = add i32 %t7, %c
  ret i32 %t8
}

; gfx900 V_SAD_U16
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_SAD_U16 %a, %b, %c
;   $vgpr0 = COPY %r
define i32 @V_SAD_U16(i32 %a, i32 %b, i32 %c) {
  %t0 = and i32 %a, 65535
  %t1 = and i32 %b, 65535
  %t2 = sub i32 %t0, %t1
  %t3 = call i32 @llvm.abs.i32(i32 %t2, i1 false)
  %t4 = add i32 %c, %t3
  %t5 = lshr i32 %a, 16
  %t6 = and i32 %t5, 65535
  %t7 = lshr i32 %b, 16
  %t8 = and i32 %t7, 65535
  %t9 = sub i32 %t6, %t8
  %t10 = call i32 @llvm.abs.i32(i32 %t9, i1 false)
  %t11 = add i32 %t4, %t10
  ret i32 %t11
}

; gfx900 V_MSAD_U8
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_MSAD_U8 %a, %b, %c
;   $vgpr0 = COPY %r
define i32 @V_MSAD_U8(i32 %a, i32 %b, i32 %c) {
  %t0 = and i32 %a, 255
  %t1 = and i32 %b, 255
  %t2 = sub i32 %t0, %t1
  %t3 = call i32 @llvm.abs.i32(i32 %t2, i1 false)
  %t4 = icmp eq i32 %t1, 0
  %t5 = select i1 %t4, i32 0, i32 %t3
  %t6 = add i32 %c, %t5
  %t7 = lshr i32 %a, 8
  %t8 = and i32 %t7, 255
  %t9 = lshr i32 %b, 8
  %t10 = and i32 %t9, 255
  %t11 = sub i32 %t8, %t10
  %t12 = call i32 @llvm.abs.i32(i32 %t11, i1 false)
  %t13 = icmp eq i32 %t10, 0
  %t14 = select i1 %t13, i32 0, i32 %t12
  %t15 = add i32 %t6, %t14
  %t16 = lshr i32 %a, 16
  %t17 = and i32 %t16, 255
  %t18 = lshr i32 %b, 16
  %t19 = and i32 %t18, 255
  %t20 = sub i32 %t17, %t19
  %t21 = call i32 @llvm.abs.i32(i32 %t20, i1 false)
  %t22 = icmp eq i32 %t19, 0
  %t23 = select i1 %t22, i32 0, i32 %t21
  %t24 = add i32 %t15, %t23
  %t25 = lshr i32 %a, 24
  %t26 = and i32 %t25, 255
  %t27 = lshr i32 %b, 24
  %t28 = and i32 %t27, 255
  %t29 = sub i32 %t26, %t28
  %t30 = call i32 @llvm.abs.i32(i32 %t29, i1 false)
  %t31 = icmp eq i32 %t28, 0
  %t32 = select i1 %t31, i32 0, i32 %t30
  %t33 = add i32 %t24, %t32
  ret i32 %t33
}

; gfx900 V_SAD_HI_U8
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_SAD_HI_U8 %a, %b, %c
;   $vgpr0 = COPY %r
define i32 @V_SAD_HI_U8(i32 %a, i32 %b, i32 %c) {
  %t0 = and i32 %a, 255
  %t1 = and i32 %b, 255
  %t2 = sub i32 %t0, %t1
  %t3 = call i32 @llvm.abs.i32(i32 %t2, i1 false)
  %t4 = add i32 0, %t3
  %t5 = lshr i32 %a, 8
  %t6 = and i32 %t5, 255
  %t7 = lshr i32 %b, 8
  %t8 = and i32 %t7, 255
  %t9 = sub i32 %t6, %t8
  %t10 = call i32 @llvm.abs.i32(i32 %t9, i1 false)
  %t11 = add i32 %t4, %t10
  %t12 = lshr i32 %a, 16
  %t13 = and i32 %t12, 255
  %t14 = lshr i32 %b, 16
  %t15 = and i32 %t14, 255
  %t16 = sub i32 %t13, %t15
  %t17 = call i32 @llvm.abs.i32(i32 %t16, i1 false)
  %t18 = add i32 %t11, %t17
  %t19 = lshr i32 %a, 24
  %t20 = and i32 %t19, 255
  %t21 = lshr i32 %b, 24
  %t22 = and i32 %t21, 255
  %t23 = sub i32 %t20, %t22
  %t24 = call i32 @llvm.abs.i32(i32 %t23, i1 false)
  %t25 = add i32 %t18, %t24
  %t26 = shl i32 %t25, 16
  %t27 = add i32 %t26, %c
  ret i32 %t27
}

; gfx900 V_QSAD_PK_U16_U8
;   %a:vreg_64 = COPY $vgpr0_vgpr1
;   %b:vgpr_32 = COPY $vgpr2
;   %c:vreg_64 = COPY $vgpr3_vgpr4
;   %r:vreg_64 = V_QSAD_PK_U16_U8 %a, %b, %c
;   $vgpr0_vgpr1 = COPY %r
define i64 @V_QSAD_PK_U16_U8(i64 %a, i32 %b, i64 %c) {
  %t0 = lshr i64 %a, 0
  %t1 = trunc i64 %t0 to i32
  %t2 = bitcast i32 %t1 to <4 x i8>
  %t3 = bitcast i32 %b to <4 x i8>
  %t4 = call <4 x i8> @llvm.umax.v4i8(<4 x i8> %t2, <4 x i8> %t3)
  %t5 = call <4 x i8> @llvm.umin.v4i8(<4 x i8> %t2, <4 x i8> %t3)
  %t6 = sub <4 x i8> %t4, %t5
  %t7 = zext <4 x i8> %t6 to <4 x i32>
  %t8 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %t7)
  %t9 = trunc i32 %t8 to i16
  %t10 = insertelement <4 x i16> poison, i16 %t9, i32 0
  %t11 = lshr i64 %a, 8
  %t12 = trunc i64 %t11 to i32
  %t13 = bitcast i32 %t12 to <4 x i8>
  %t14 = bitcast i32 %b to <4 x i8>
  %t15 = call <4 x i8> @llvm.umax.v4i8(<4 x i8> %t13, <4 x i8> %t14)
  %t16 = call <4 x i8> @llvm.umin.v4i8(<4 x i8> %t13, <4 x i8> %t14)
  %t17 = sub <4 x i8> %t15, %t16
  %t18 = zext <4 x i8> %t17 to <4 x i32>
  %t19 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %t18)
  %t20 = trunc i32 %t19 to i16
  %t21 = insertelement <4 x i16> %t10, i16 %t20, i32 1
  %t22 = lshr i64 %a, 16
  %t23 = trunc i64 %t22 to i32
  %t24 = bitcast i32 %t23 to <4 x i8>
  %t25 = bitcast i32 %b to <4 x i8>
  %t26 = call <4 x i8> @llvm.umax.v4i8(<4 x i8> %t24, <4 x i8> %t25)
  %t27 = call <4 x i8> @llvm.umin.v4i8(<4 x i8> %t24, <4 x i8> %t25)
  %t28 = sub <4 x i8> %t26, %t27
  %t29 = zext <4 x i8> %t28 to <4 x i32>
  %t30 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %t29)
  %t31 = trunc i32 %t30 to i16
  %t32 = insertelement <4 x i16> %t21, i16 %t31, i32 2
  %t33 = lshr i64 %a, 24
  %t34 = trunc i64 %t33 to i32
  %t35 = bitcast i32 %t34 to <4 x i8>
  %t36 = bitcast i32 %b to <4 x i8>
  %t37 = call <4 x i8> @llvm.umax.v4i8(<4 x i8> %t35, <4 x i8> %t36)
  %t38 = call <4 x i8> @llvm.umin.v4i8(<4 x i8> %t35, <4 x i8> %t36)
  %t39 = sub <4 x i8> %t37, %t38
  %t40 = zext <4 x i8> %t39 to <4 x i32>
  %t41 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %t40)
  %t42 = trunc i32 %t41 to i16
  %t43 = insertelement <4 x i16> %t32, i16 %t42, i32 3
  %t44 = bitcast i64 %c to <4 x i16>
  %t45 = add <4 x i16> %t43, %t44
  %t46 = bitcast <4 x i16> %t45 to i64
  ret i64 %t46
}

; gfx900 V_MQSAD_PK_U16_U8
;   %a:vreg_64 = COPY $vgpr0_vgpr1
;   %b:vgpr_32 = COPY $vgpr2
;   %c:vreg_64 = COPY $vgpr3_vgpr4
;   %r:vreg_64 = V_MQSAD_PK_U16_U8 %a, %b, %c
;   $vgpr0_vgpr1 = COPY %r
define i64 @V_MQSAD_PK_U16_U8(i64 %a, i32 %b, i64 %c) {
  %t0 = lshr i64 %a, 0
  %t1 = trunc i64 %t0 to i32
  %t2 = bitcast i32 %t1 to <4 x i8>
  %t3 = bitcast i32 %b to <4 x i8>
  %t4 = call <4 x i8> @llvm.umax.v4i8(<4 x i8> %t2, <4 x i8> %t3)
  %t5 = call <4 x i8> @llvm.umin.v4i8(<4 x i8> %t2, <4 x i8> %t3)
  %t6 = sub <4 x i8> %t4, %t5
  %t7 = icmp eq <4 x i8> %t3, zeroinitializer
  %t8 = select <4 x i1> %t7, <4 x i8> zeroinitializer, <4 x i8> %t6
  %t9 = zext <4 x i8> %t8 to <4 x i32>
  %t10 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %t9)
  %t11 = trunc i32 %t10 to i16
  %t12 = insertelement <4 x i16> poison, i16 %t11, i32 0
  %t13 = lshr i64 %a, 8
  %t14 = trunc i64 %t13 to i32
  %t15 = bitcast i32 %t14 to <4 x i8>
  %t16 = bitcast i32 %b to <4 x i8>
  %t17 = call <4 x i8> @llvm.umax.v4i8(<4 x i8> %t15, <4 x i8> %t16)
  %t18 = call <4 x i8> @llvm.umin.v4i8(<4 x i8> %t15, <4 x i8> %t16)
  %t19 = sub <4 x i8> %t17, %t18
  %t20 = icmp eq <4 x i8> %t16, zeroinitializer
  %t21 = select <4 x i1> %t20, <4 x i8> zeroinitializer, <4 x i8> %t19
  %t22 = zext <4 x i8> %t21 to <4 x i32>
  %t23 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %t22)
  %t24 = trunc i32 %t23 to i16
  %t25 = insertelement <4 x i16> %t12, i16 %t24, i32 1
  %t26 = lshr i64 %a, 16
  %t27 = trunc i64 %t26 to i32
  %t28 = bitcast i32 %t27 to <4 x i8>
  %t29 = bitcast i32 %b to <4 x i8>
  %t30 = call <4 x i8> @llvm.umax.v4i8(<4 x i8> %t28, <4 x i8> %t29)
  %t31 = call <4 x i8> @llvm.umin.v4i8(<4 x i8> %t28, <4 x i8> %t29)
  %t32 = sub <4 x i8> %t30, %t31
  %t33 = icmp eq <4 x i8> %t29, zeroinitializer
  %t34 = select <4 x i1> %t33, <4 x i8> zeroinitializer, <4 x i8> %t32
  %t35 = zext <4 x i8> %t34 to <4 x i32>
  %t36 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %t35)
  %t37 = trunc i32 %t36 to i16
  %t38 = insertelement <4 x i16> %t25, i16 %t37, i32 2
  %t39 = lshr i64 %a, 24
  %t40 = trunc i64 %t39 to i32
  %t41 = bitcast i32 %t40 to <4 x i8>
  %t42 = bitcast i32 %b to <4 x i8>
  %t43 = call <4 x i8> @llvm.umax.v4i8(<4 x i8> %t41, <4 x i8> %t42)
  %t44 = call <4 x i8> @llvm.umin.v4i8(<4 x i8> %t41, <4 x i8> %t42)
  %t45 = sub <4 x i8> %t43, %t44
  %t46 = icmp eq <4 x i8> %t42, zeroinitializer
  %t47 = select <4 x i1> %t46, <4 x i8> zeroinitializer, <4 x i8> %t45
  %t48 = zext <4 x i8> %t47 to <4 x i32>
  %t49 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %t48)
  %t50 = trunc i32 %t49 to i16
  %t51 = insertelement <4 x i16> %t38, i16 %t50, i32 3
  %t52 = bitcast i64 %c to <4 x i16>
  %t53 = add <4 x i16> %t51, %t52
  %t54 = bitcast <4 x i16> %t53 to i64
  ret i64 %t54
}

; gfx900 V_MQSAD_U32_U8
;   %a:vreg_64 = COPY $vgpr0_vgpr1
;   %b:vgpr_32 = COPY $vgpr2
;   %c:vreg_128 = COPY $vgpr3_vgpr4_vgpr5_vgpr6
;   %r:vreg_128 = V_MQSAD_U32_U8 %a, %b, %c
;   $vgpr0_vgpr1_vgpr2_vgpr3 = COPY %r
define <4 x i32> @V_MQSAD_U32_U8(i64 %a, i32 %b, <4 x i32> %c) {
  %t0 = lshr i64 %a, 0
  %t1 = trunc i64 %t0 to i32
  %t2 = bitcast i32 %t1 to <4 x i8>
  %t3 = bitcast i32 %b to <4 x i8>
  %t4 = call <4 x i8> @llvm.umax.v4i8(<4 x i8> %t2, <4 x i8> %t3)
  %t5 = call <4 x i8> @llvm.umin.v4i8(<4 x i8> %t2, <4 x i8> %t3)
  %t6 = sub <4 x i8> %t4, %t5
  %t7 = icmp eq <4 x i8> %t3, zeroinitializer
  %t8 = select <4 x i1> %t7, <4 x i8> zeroinitializer, <4 x i8> %t6
  %t9 = zext <4 x i8> %t8 to <4 x i32>
  %t10 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %t9)
  %t11 = insertelement <4 x i32> poison, i32 %t10, i32 0
  %t12 = lshr i64 %a, 8
  %t13 = trunc i64 %t12 to i32
  %t14 = bitcast i32 %t13 to <4 x i8>
  %t15 = bitcast i32 %b to <4 x i8>
  %t16 = call <4 x i8> @llvm.umax.v4i8(<4 x i8> %t14, <4 x i8> %t15)
  %t17 = call <4 x i8> @llvm.umin.v4i8(<4 x i8> %t14, <4 x i8> %t15)
  %t18 = sub <4 x i8> %t16, %t17
  %t19 = icmp eq <4 x i8> %t15, zeroinitializer
  %t20 = select <4 x i1> %t19, <4 x i8> zeroinitializer, <4 x i8> %t18
  %t21 = zext <4 x i8> %t20 to <4 x i32>
  %t22 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %t21)
  %t23 = insertelement <4 x i32> %t11, i32 %t22, i32 1
  %t24 = lshr i64 %a, 16
  %t25 = trunc i64 %t24 to i32
  %t26 = bitcast i32 %t25 to <4 x i8>
  %t27 = bitcast i32 %b to <4 x i8>
  %t28 = call <4 x i8> @llvm.umax.v4i8(<4 x i8> %t26, <4 x i8> %t27)
  %t29 = call <4 x i8> @llvm.umin.v4i8(<4 x i8> %t26, <4 x i8> %t27)
  %t30 = sub <4 x i8> %t28, %t29
  %t31 = icmp eq <4 x i8> %t27, zeroinitializer
  %t32 = select <4 x i1> %t31, <4 x i8> zeroinitializer, <4 x i8> %t30
  %t33 = zext <4 x i8> %t32 to <4 x i32>
  %t34 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %t33)
  %t35 = insertelement <4 x i32> %t23, i32 %t34, i32 2
  %t36 = lshr i64 %a, 24
  %t37 = trunc i64 %t36 to i32
  %t38 = bitcast i32 %t37 to <4 x i8>
  %t39 = bitcast i32 %b to <4 x i8>
  %t40 = call <4 x i8> @llvm.umax.v4i8(<4 x i8> %t38, <4 x i8> %t39)
  %t41 = call <4 x i8> @llvm.umin.v4i8(<4 x i8> %t38, <4 x i8> %t39)
  %t42 = sub <4 x i8> %t40, %t41
  %t43 = icmp eq <4 x i8> %t39, zeroinitializer
  %t44 = select <4 x i1> %t43, <4 x i8> zeroinitializer, <4 x i8> %t42
  %t45 = zext <4 x i8> %t44 to <4 x i32>
  %t46 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %t45)
  %t47 = insertelement <4 x i32> %t35, i32 %t46, i32 3
  %t48 = add <4 x i32> %t47, %c
  ret <4 x i32> %t48
}

; gfx900 V_LERP_U8
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_LERP_U8 %a, %b, %c
;   $vgpr0 = COPY %r
define i32 @V_LERP_U8(i32 %a, i32 %b, i32 %c) {
  %t0 = and i32 %a, 255
  %t1 = and i32 %b, 255
  %t2 = add i32 %t0, %t1
  %t3 = and i32 %c, 1
  %t4 = add i32 %t2, %t3
  %t5 = lshr i32 %t4, 1
  %t6 = shl i32 %t5, 0
  %t7 = add i32 0, %t6
  %t8 = lshr i32 %a, 8
  %t9 = and i32 %t8, 255
  %t10 = lshr i32 %b, 8
  %t11 = and i32 %t10, 255
  %t12 = add i32 %t9, %t11
  %t13 = lshr i32 %c, 8
  %t14 = and i32 %t13, 1
  %t15 = add i32 %t12, %t14
  %t16 = lshr i32 %t15, 1
  %t17 = shl i32 %t16, 8
  %t18 = add i32 %t7, %t17
  %t19 = lshr i32 %a, 16
  %t20 = and i32 %t19, 255
  %t21 = lshr i32 %b, 16
  %t22 = and i32 %t21, 255
  %t23 = add i32 %t20, %t22
  %t24 = lshr i32 %c, 16
  %t25 = and i32 %t24, 1
  %t26 = add i32 %t23, %t25
  %t27 = lshr i32 %t26, 1
  %t28 = shl i32 %t27, 16
  %t29 = add i32 %t18, %t28
  %t30 = lshr i32 %a, 24
  %t31 = and i32 %t30, 255
  %t32 = lshr i32 %b, 24
  %t33 = and i32 %t32, 255
  %t34 = add i32 %t31, %t33
  %t35 = lshr i32 %c, 24
  %t36 = and i32 %t35, 1
  %t37 = add i32 %t34, %t36
  %t38 = lshr i32 %t37, 1
  %t39 = shl i32 %t38, 24
  %t40 = add i32 %t29, %t39
  ret i32 %t40
}

; gfx900 V_CUBEID_F32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_CUBEID_F32 %a, %b, %c
;   $vgpr0 = COPY %r
define float @V_CUBEID_F32(float %a, float %b, float %c) {
  %t0 = call float @llvm.fabs.f32(float %a)
  %t1 = call float @llvm.fabs.f32(float %b)
  %t2 = call float @llvm.fabs.f32(float %c)
  %t3 = fcmp olt float %c, 0.0
  %t4 = select i1 %t3, float 5.0, float 4.0
  %t5 = fcmp olt float %b, 0.0
  %t6 = select i1 %t5, float 3.0, float 2.0
  %t7 = fcmp olt float %a, 0.0
  %t8 = select i1 %t7, float 1.0, float 0.0
  %t9 = fcmp oge float %t2, %t0
  %t10 = fcmp oge float %t2, %t1
  %t11 = and i1 %t9, %t10
  %t12 = fcmp oge float %t1, %t0
  %t13 = select i1 %t12, float %t6, float %t8
  %t14 = select i1 %t11, float %t4, float %t13
  ret float %t14
}

; gfx900 V_CUBESC_F32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_CUBESC_F32 %a, %b, %c
;   $vgpr0 = COPY %r
define float @V_CUBESC_F32(float %a, float %b, float %c) {
  %t0 = call float @llvm.fabs.f32(float %a)
  %t1 = call float @llvm.fabs.f32(float %b)
  %t2 = call float @llvm.fabs.f32(float %c)
  %t3 = fneg float %a
  %t4 = fcmp olt float %c, 0.0
  %t5 = select i1 %t4, float %t3, float %a
  %t6 = fneg float %c
  %t7 = fcmp olt float %a, 0.0
  %t8 = select i1 %t7, float %c, float %t6
  %t9 = fcmp oge float %t2, %t0
  %t10 = fcmp oge float %t2, %t1
  %t11 = and i1 %t9, %t10
  %t12 = fcmp oge float %t1, %t0
  %t13 = select i1 %t12, float %a, float %t8
  %t14 = select i1 %t11, float %t5, float %t13
  ret float %t14
}

; gfx900 V_CUBETC_F32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_CUBETC_F32 %a, %b, %c
;   $vgpr0 = COPY %r
define float @V_CUBETC_F32(float %a, float %b, float %c) {
  %t0 = call float @llvm.fabs.f32(float %a)
  %t1 = call float @llvm.fabs.f32(float %b)
  %t2 = call float @llvm.fabs.f32(float %c)
  %t3 = fneg float %b
  %t4 = fneg float %c
  %t5 = fcmp olt float %b, 0.0
  %t6 = select i1 %t5, float %t4, float %c
  %t7 = fneg float %b
  %t8 = fcmp oge float %t2, %t0
  %t9 = fcmp oge float %t2, %t1
  %t10 = and i1 %t8, %t9
  %t11 = fcmp oge float %t1, %t0
  %t12 = select i1 %t11, float %t6, float %t7
  %t13 = select i1 %t10, float %t3, float %t12
  ret float %t13
}

; gfx900 V_CUBEMA_F32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_CUBEMA_F32 %a, %b, %c
;   $vgpr0 = COPY %r
define float @V_CUBEMA_F32(float %a, float %b, float %c) {
  %t0 = call float @llvm.fabs.f32(float %a)
  %t1 = call float @llvm.fabs.f32(float %b)
  %t2 = call float @llvm.fabs.f32(float %c)
  %t3 = fadd float %c, %c
  %t4 = fadd float %b, %b
  %t5 = fadd float %a, %a
  %t6 = fcmp oge float %t2, %t0
  %t7 = fcmp oge float %t2, %t1
  %t8 = and i1 %t6, %t7
  %t9 = fcmp oge float %t1, %t0
  %t10 = select i1 %t9, float %t4, float %t5
  %t11 = select i1 %t8, float %t3, float %t10
  ret float %t11
}

; gfx1030 V_FMA_LEGACY_F32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_FMA_LEGACY_F32 %a, %b, %c
;   $vgpr0 = COPY %r
define float @V_FMA_LEGACY_F32(float %a, float %b, float %c) {
  %t0 = fcmp oeq float %a, 0.0
  %t1 = fcmp oeq float %b, 0.0
  %t2 = or i1 %t0, %t1
  %t3 = freeze i1 undef
  %t4 = fadd float %c, 0.0
  %t5 = select i1 %t3, float %c, float %t4
  %t6 = call float @llvm.fma.f32(float %a, float %b, float %c)
  %t7 = select i1 %t2, float %t5, float %t6
  ret float %t7
}

; gfx900 V_DIV_FIXUP_F16
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_DIV_FIXUP_F16 %a, %b, %c
;   $vgpr0 = COPY %r
define half @V_DIV_FIXUP_F16(half %a, half %b, half %c) {
  %t0 = bitcast half %b to i16
  %t1 = bitcast half %c to i16
  %t2 = xor i16 %t0, %t1
  %t3 = bitcast i16 %t2 to half
  %t4 = call i1 @llvm.is.fpclass.f16(half %b, i32 516)
  %t5 = call i1 @llvm.is.fpclass.f16(half %c, i32 96)
  %t6 = or i1 %t4, %t5
  %t7 = select i1 %t6, half 0.0, half %a
  %t8 = call i1 @llvm.is.fpclass.f16(half %b, i32 96)
  %t9 = call i1 @llvm.is.fpclass.f16(half %c, i32 516)
  %t10 = or i1 %t8, %t9
  %t11 = select i1 %t10, half 0xH7C00, half %t7
  %t12 = call half @llvm.copysign.f16(half %t11, half %t3)
  %t13 = call i1 @llvm.is.fpclass.f16(half %b, i32 96)
  %t14 = call i1 @llvm.is.fpclass.f16(half %c, i32 96)
  %t15 = and i1 %t13, %t14
  %t16 = call i1 @llvm.is.fpclass.f16(half %b, i32 516)
  %t17 = call i1 @llvm.is.fpclass.f16(half %c, i32 516)
  %t18 = and i1 %t16, %t17
  %t19 = or i1 %t15, %t18
  %t20 = fcmp uno half %b, %c
  %t21 = or i1 %t19, %t20
  %t22 = fadd half %b, %c
  %t23 = fadd half %t22, 0xH7E00
  %t24 = select i1 %t21, half %t23, half %t12
  ret half %t24
}

; gfx1200 S_CVT_HI_F32_F16
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = S_CVT_HI_F32_F16 %a
;   $vgpr0 = COPY %r
define float @S_CVT_HI_F32_F16(<2 x half> %a) {
  %t0 = extractelement <2 x half> %a, i32 1
  %t1 = fpext half %t0 to float
  ret float %t1
}

; gfx900 V_CVT_FLR_I32_F32
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = V_CVT_FLR_I32_F32 %a
;   $vgpr0 = COPY %r
define i32 @V_CVT_FLR_I32_F32(float %a) {
  %t0 = call float @llvm.floor.f32(float %a)
  %t1 = call i32 @llvm.fptosi.sat.i32.f32(float %t0)
  ret i32 %t1
}

; gfx900 V_CVT_RPI_I32_F32
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = V_CVT_RPI_I32_F32 %a
;   $vgpr0 = COPY %r
define i32 @V_CVT_RPI_I32_F32(float %a) {
  %t0 = fadd float %a, 0.5
  %t1 = call float @llvm.floor.f32(float %t0)
  %t2 = call i32 @llvm.fptosi.sat.i32.f32(float %t1)
  ret i32 %t2
}

; gfx900 V_CVT_OFF_F32_I4
;   %a:vgpr_32 = COPY $vgpr0
;   %r:vgpr_32 = V_CVT_OFF_F32_I4 %a
;   $vgpr0 = COPY %r
define float @V_CVT_OFF_F32_I4(i32 %a) {
  %t0 = and i32 %a, 15
  %t1 = extractelement <16 x float> <float 0.0, float 0.0625, float 0.125, float 0.1875, float 0.25, float 0.3125, float 0.375, float 0.4375, float -0.5, float -0.4375, float -0.375, float -0.3125, float -0.25, float -0.1875, float -0.125, float -0.0625>, i32 %t0
  ret float %t1
}

; gfx1100 V_CVT_PK_I16_F32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = V_CVT_PK_I16_F32 %a, %b
;   $vgpr0 = COPY %r
define <2 x i16> @V_CVT_PK_I16_F32(float %a, float %b) {
  %t0 = call i16 @llvm.fptosi.sat.i16.f32(float %a)
  %t1 = call i16 @llvm.fptosi.sat.i16.f32(float %b)
  %t2 = insertelement <2 x i16> poison, i16 %t0, i32 0
  %t3 = insertelement <2 x i16> %t2, i16 %t1, i32 1
  ret <2 x i16> %t3
}

; gfx1100 V_CVT_PK_U16_F32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = V_CVT_PK_U16_F32 %a, %b
;   $vgpr0 = COPY %r
define <2 x i16> @V_CVT_PK_U16_F32(float %a, float %b) {
  %t0 = call i16 @llvm.fptoui.sat.i16.f32(float %a)
  %t1 = call i16 @llvm.fptoui.sat.i16.f32(float %b)
  %t2 = insertelement <2 x i16> poison, i16 %t0, i32 0
  %t3 = insertelement <2 x i16> %t2, i16 %t1, i32 1
  ret <2 x i16> %t3
}

; gfx950 V_CVT_PK_F16_F32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = V_CVT_PK_F16_F32 %a, %b
;   $vgpr0 = COPY %r
define <2 x half> @V_CVT_PK_F16_F32(float %a, float %b) {
  %t0 = fptrunc float %a to half
  %t1 = fptrunc float %b to half
  %t2 = insertelement <2 x half> poison, half %t0, i32 0
  %t3 = insertelement <2 x half> %t2, half %t1, i32 1
  ret <2 x half> %t3
}

; gfx900 V_CVT_PKRTZ_F16_F32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %r:vgpr_32 = V_CVT_PKRTZ_F16_F32 %a, %b
;   $vgpr0 = COPY %r
define <2 x half> @V_CVT_PKRTZ_F16_F32(float %a, float %b) {
  %t0 = bitcast float %a to i32
  %t1 = lshr i32 %t0, 23
  %t2 = and i32 %t1, 255
  %t3 = sub i32 126, %t2
  %t4 = call i32 @llvm.smax.i32(i32 %t3, i32 13)
  %t5 = icmp ugt i32 %t4, 23
  %t6 = shl i32 -1, %t4
  %t7 = select i1 %t5, i32 -2147483648, i32 %t6
  %t8 = and i32 %t0, %t7
  %t9 = bitcast i32 %t8 to float
  %t10 = icmp eq i32 %t2, 255
  %t11 = call float @llvm.copysign.f32(float 65504.0, float %a)
  %t12 = select i1 %t10, float %a, float %t11
  %t13 = icmp ugt i32 %t2, 142
  %t14 = select i1 %t13, float %t12, float %t9
  %t15 = fptrunc float %t14 to half
  %t16 = bitcast float %b to i32
  %t17 = lshr i32 %t16, 23
  %t18 = and i32 %t17, 255
  %t19 = sub i32 126, %t18
  %t20 = call i32 @llvm.smax.i32(i32 %t19, i32 13)
  %t21 = icmp ugt i32 %t20, 23
  %t22 = shl i32 -1, %t20
  %t23 = select i1 %t21, i32 -2147483648, i32 %t22
  %t24 = and i32 %t16, %t23
  %t25 = bitcast i32 %t24 to float
  %t26 = icmp eq i32 %t18, 255
  %t27 = call float @llvm.copysign.f32(float 65504.0, float %b)
  %t28 = select i1 %t26, float %b, float %t27
  %t29 = icmp ugt i32 %t18, 142
  %t30 = select i1 %t29, float %t28, float %t25
  %t31 = fptrunc float %t30 to half
  %t32 = insertelement <2 x half> poison, half %t15, i32 0
  %t33 = insertelement <2 x half> %t32, half %t31, i32 1
  ret <2 x half> %t33
}

; gfx950 V_ASHR_PK_I8_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_ASHR_PK_I8_I32 %a, %b, %c
;   $vgpr0 = COPY %r
define i16 @V_ASHR_PK_I8_I32(i32 %a, i32 %b, i32 %c) {
  %t0 = and i32 %c, 31
  %t1 = ashr i32 %a, %t0
  %t2 = call i32 @llvm.smax.i32(i32 %t1, i32 -128)
  %t3 = call i32 @llvm.smin.i32(i32 %t2, i32 127)
  %t4 = trunc i32 %t3 to i8
  %t5 = ashr i32 %b, %t0
  %t6 = call i32 @llvm.smax.i32(i32 %t5, i32 -128)
  %t7 = call i32 @llvm.smin.i32(i32 %t6, i32 127)
  %t8 = trunc i32 %t7 to i8
  %t9 = insertelement <2 x i8> poison, i8 %t4, i32 0
  %t10 = insertelement <2 x i8> %t9, i8 %t8, i32 1
  %t11 = bitcast <2 x i8> %t10 to i16
  ret i16 %t11
}

; gfx950 V_ASHR_PK_U8_I32
;   %a:vgpr_32 = COPY $vgpr0
;   %b:vgpr_32 = COPY $vgpr1
;   %c:vgpr_32 = COPY $vgpr2
;   %r:vgpr_32 = V_ASHR_PK_U8_I32 %a, %b, %c
;   $vgpr0 = COPY %r
define i16 @V_ASHR_PK_U8_I32(i32 %a, i32 %b, i32 %c) {
  %t0 = and i32 %c, 31
  %t1 = ashr i32 %a, %t0
  %t2 = call i32 @llvm.smax.i32(i32 %t1, i32 0)
  %t3 = call i32 @llvm.smin.i32(i32 %t2, i32 255)
  %t4 = trunc i32 %t3 to i8
  %t5 = ashr i32 %b, %t0
  %t6 = call i32 @llvm.smax.i32(i32 %t5, i32 0)
  %t7 = call i32 @llvm.smin.i32(i32 %t6, i32 255)
  %t8 = trunc i32 %t7 to i8
  %t9 = insertelement <2 x i8> poison, i8 %t4, i32 0
  %t10 = insertelement <2 x i8> %t9, i8 %t8, i32 1
  %t11 = bitcast <2 x i8> %t10 to i16
  ret i16 %t11
}

; gfx900 S_FLBIT_I32_I64
;   %a:vreg_64 = COPY $vgpr0_vgpr1
;   %r:vgpr_32 = S_FLBIT_I32_I64 %a
;   $vgpr0 = COPY %r
define i32 @S_FLBIT_I32_I64(i64 %a) {
  %t0 = icmp slt i64 %a, 0
  %t1 = xor i64 %a, -1
  %t2 = select i1 %t0, i64 %t1, i64 %a
  %t3 = call i64 @llvm.ctlz.i64(i64 %t2, i1 false)
  %t4 = trunc i64 %t3 to i32
  %t5 = icmp eq i64 %t2, 0
  %t6 = select i1 %t5, i32 -1, i32 %t4
  ret i32 %t6
}
