; For each row of AMDGPU's arithmetic that llc-22 selects: the processor, the row, and IR for which it does.

; gfx900 V_CNDMASK_B32
define i32 @V_CNDMASK_B32(float %a, float %b, i32 %c) {
  %t0 = icmp ne i32 %c, 0
  %t1 = select i1 %t0, float %b, float %a
  %t2 = bitcast float %t1 to i32
  ret i32 %t2
}

; gfx900 S_CSELECT_B32
define amdgpu_vs i32 @S_CSELECT_B32(i32 inreg %a, i32 inreg %b, i32 inreg %c) {
  %t0 = icmp ne i32 %c, 0
  %t1 = select i1 %t0, i32 %a, i32 %b
  ret i32 %t1
}

; gfx900 V_ADD_F16
define half @V_ADD_F16(half %a, half %b) {
  %t0 = fadd half %a, %b
  ret half %t0
}

; gfx900 V_SUB_F16
define half @V_SUB_F16(half %a, half %b) {
  %t0 = fsub half %a, %b
  ret half %t0
}

; gfx900 V_MUL_F16
define half @V_MUL_F16(half %a, half %b) {
  %t0 = fmul half %a, %b
  ret half %t0
}

; gfx900 V_MUL_LEGACY_F32
define float @V_MUL_LEGACY_F32(float %a, float %b) {
  %t0 = call float @llvm.amdgcn.fmul.legacy(float %a, float %b)
  ret float %t0
}

; gfx900 V_FMA_F32
define float @V_FMA_F32(float %a, float %b, float %c) {
  %t0 = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %t0
}

; gfx900 V_MAC_F16
define half @V_MAD_F16(half %a, half %b, half %c) "denormal-fp-math"="preserve-sign" {
  %t0 = fmul half %a, %b
  %t1 = fadd half %t0, %c
  ret half %t1
}

; gfx900 V_MAD_LEGACY_F32
define float @V_MAD_LEGACY_F32(float %a, float %b, float %c) "denormal-fp-math"="preserve-sign" {
  %t0 = call float @llvm.amdgcn.fmul.legacy(float %a, float %b)
  %t1 = fadd float %t0, %c
  ret float %t1
}

; gfx900 V_MIN_F16
define half @V_MIN_F16(half %a, half %b) {
  %t0 = call half @llvm.minnum.f16(half %a, half %b)
  ret half %t0
}

; gfx900 V_MAX_F16
define half @V_MAX_F16(half %a, half %b) {
  %t0 = call half @llvm.maxnum.f16(half %a, half %b)
  ret half %t0
}

; gfx900 V_MIN3_F16
define half @V_MIN3_F16(half %a, half %b, half %c) {
  %t0 = call half @llvm.minnum.f16(half %a, half %b)
  %t1 = call half @llvm.minnum.f16(half %t0, half %c)
  ret half %t1
}

; gfx900 V_MAX3_F16
define half @V_MAX3_F16(half %a, half %b, half %c) {
  %t0 = call half @llvm.maxnum.f16(half %a, half %b)
  %t1 = call half @llvm.maxnum.f16(half %t0, half %c)
  ret half %t1
}

; gfx1200 V_MINMAX_F32
define float @V_MINMAX_F32(float %a, float %b, float %c) {
  %t0 = call float @llvm.minnum.f32(float %a, float %b)
  %t1 = call float @llvm.maxnum.f32(float %t0, float %c)
  ret float %t1
}

; gfx1200 V_MAXMIN_F32
define float @V_MAXMIN_F32(float %a, float %b, float %c) {
  %t0 = call float @llvm.maxnum.f32(float %a, float %b)
  %t1 = call float @llvm.minnum.f32(float %t0, float %c)
  ret float %t1
}

; gfx1200 V_MINIMUM_F32
define float @V_MINIMUM_F32(float %a, float %b) {
  %t0 = call float @llvm.minimum.f32(float %a, float %b)
  ret float %t0
}

; gfx1200 V_MAXIMUM_F32
define float @V_MAXIMUM_F32(float %a, float %b) {
  %t0 = call float @llvm.maximum.f32(float %a, float %b)
  ret float %t0
}

; gfx900 V_MED3_F16
define half @V_MED3_F16(half %a, half %b, half %c) {
  %t0 = call half @llvm.amdgcn.fmed3.f16(half %a, half %b, half %c)
  ret half %t0
}

; tahiti V_MIN_LEGACY_F32
define float @V_MIN_LEGACY_F32(float %a, float %b) {
  %t0 = fcmp olt float %a, %b
  %t1 = select i1 %t0, float %a, float %b
  ret float %t1
}

; tahiti V_MAX_LEGACY_F32
define float @V_MAX_LEGACY_F32(float %a, float %b) {
  %t0 = fcmp oge float %a, %b
  %t1 = select i1 %t0, float %a, float %b
  ret float %t1
}

; gfx900 V_FLOOR_F16
define half @V_FLOOR_F16(half %a) {
  %t0 = call half @llvm.floor.f16(half %a)
  ret half %t0
}

; gfx900 V_CEIL_F16
define half @V_CEIL_F16(half %a) {
  %t0 = call half @llvm.ceil.f16(half %a)
  ret half %t0
}

; gfx900 V_TRUNC_F16
define half @V_TRUNC_F16(half %a) {
  %t0 = call half @llvm.trunc.f16(half %a)
  ret half %t0
}

; gfx900 V_RNDNE_F16
define half @V_RNDNE_F16(half %a) {
  %t0 = call half @llvm.roundeven.f16(half %a)
  ret half %t0
}

; gfx900 V_LDEXP_F16
define half @V_LDEXP_F16(half %a, i16 %b) {
  %t0 = call half @llvm.ldexp.f16.i16(half %a, i16 %b)
  ret half %t0
}

; gfx900 V_LDEXP_F32
define float @V_LDEXP_F32(float %a, i32 %b) {
  %t0 = call float @llvm.ldexp.f32.i32(float %a, i32 %b)
  ret float %t0
}

; gfx900 V_FREXP_MANT_F32
define float @V_FREXP_MANT_F32(float %a) {
  %t0 = call { float, i32 } @llvm.frexp.f32.i32(float %a)
  %t1 = extractvalue { float, i32 } %t0, 0
  ret float %t1
}

; gfx900 V_FREXP_EXP_I32_F32
define i32 @V_FREXP_EXP_I32_F32(float %a) {
  %t0 = call float @llvm.fabs.f32(float %a)
  %t1 = fcmp one float %t0, 0x7FF0000000000000
  %t2 = call { float, i32 } @llvm.frexp.f32.i32(float %a)
  %t3 = extractvalue { float, i32 } %t2, 1
  %t4 = select i1 %t1, i32 %t3, i32 0
  ret i32 %t4
}

; gfx900 V_FREXP_EXP_I16_F16
define i16 @V_FREXP_EXP_I16_F16(half %a) {
  %t0 = call half @llvm.fabs.f16(half %a)
  %t1 = fcmp one half %t0, 0xH7C00
  %t2 = call { half, i16 } @llvm.frexp.f16.i16(half %a)
  %t3 = extractvalue { half, i16 } %t2, 1
  %t4 = select i1 %t1, i16 %t3, i16 0
  ret i16 %t4
}

; gfx900 V_CMP_CLASS_F32
define i32 @V_CMP_CLASS_F32(float %a, i32 %b) {
  %t0 = call i1 @llvm.is.fpclass.f32(float %a, i32 1)
  %t1 = zext i1 %t0 to i32
  %t2 = shl i32 %t1, 0
  %t3 = call i1 @llvm.is.fpclass.f32(float %a, i32 2)
  %t4 = zext i1 %t3 to i32
  %t5 = shl i32 %t4, 1
  %t6 = or i32 %t2, %t5
  %t7 = call i1 @llvm.is.fpclass.f32(float %a, i32 4)
  %t8 = zext i1 %t7 to i32
  %t9 = shl i32 %t8, 2
  %t10 = or i32 %t6, %t9
  %t11 = call i1 @llvm.is.fpclass.f32(float %a, i32 8)
  %t12 = zext i1 %t11 to i32
  %t13 = shl i32 %t12, 3
  %t14 = or i32 %t10, %t13
  %t15 = call i1 @llvm.is.fpclass.f32(float %a, i32 16)
  %t16 = zext i1 %t15 to i32
  %t17 = shl i32 %t16, 4
  %t18 = or i32 %t14, %t17
  %t19 = call i1 @llvm.is.fpclass.f32(float %a, i32 32)
  %t20 = zext i1 %t19 to i32
  %t21 = shl i32 %t20, 5
  %t22 = or i32 %t18, %t21
  %t23 = call i1 @llvm.is.fpclass.f32(float %a, i32 64)
  %t24 = zext i1 %t23 to i32
  %t25 = shl i32 %t24, 6
  %t26 = or i32 %t22, %t25
  %t27 = call i1 @llvm.is.fpclass.f32(float %a, i32 128)
  %t28 = zext i1 %t27 to i32
  %t29 = shl i32 %t28, 7
  %t30 = or i32 %t26, %t29
  %t31 = call i1 @llvm.is.fpclass.f32(float %a, i32 256)
  %t32 = zext i1 %t31 to i32
  %t33 = shl i32 %t32, 8
  %t34 = or i32 %t30, %t33
  %t35 = call i1 @llvm.is.fpclass.f32(float %a, i32 512)
  %t36 = zext i1 %t35 to i32
  %t37 = shl i32 %t36, 9
  %t38 = or i32 %t34, %t37
  %t39 = and i32 %t38, %b
  %t40 = icmp ne i32 %t39, 0
  %t41 = zext i1 %t40 to i32
  ret i32 %t41
}

; gfx900 V_PACK_B32_F16
define i32 @V_PACK_B32_F16(half %a, half %b) {
  %t0 = call half @llvm.canonicalize.f16(half %a)
  %t1 = call half @llvm.canonicalize.f16(half %b)
  %t2 = insertelement <2 x half> poison, half %t0, i32 0
  %t3 = insertelement <2 x half> %t2, half %t1, i32 1
  %t4 = bitcast <2 x half> %t3 to i32
  ret i32 %t4
}

; gfx900 V_CVT_F32_F16
define float @V_CVT_F32_F16(half %a) {
  %t0 = fpext half %a to float
  ret float %t0
}

; gfx900 V_CVT_F64_F32
define double @V_CVT_F64_F32(float %a) {
  %t0 = fpext float %a to double
  ret double %t0
}

; gfx900 V_CVT_F16_F32
define half @V_CVT_F16_F32(float %a) {
  %t0 = fptrunc float %a to half
  ret half %t0
}

; gfx900 V_CVT_F32_F64
define float @V_CVT_F32_F64(double %a) {
  %t0 = fptrunc double %a to float
  ret float %t0
}

; gfx900 V_CVT_F16_I16
define half @V_CVT_F16_I16(i16 %a) {
  %t0 = sitofp i16 %a to half
  ret half %t0
}

; gfx900 V_CVT_F16_U16
define half @V_CVT_F16_U16(i16 %a) {
  %t0 = uitofp i16 %a to half
  ret half %t0
}

; gfx900 V_CVT_F32_I32
define float @V_CVT_F32_I32(i32 %a) {
  %t0 = sitofp i32 %a to float
  ret float %t0
}

; gfx900 V_CVT_F32_U32
define float @V_CVT_F32_U32(i32 %a) {
  %t0 = uitofp i32 %a to float
  ret float %t0
}

; gfx900 V_CVT_F64_I32
define double @V_CVT_F64_I32(i32 %a) {
  %t0 = sitofp i32 %a to double
  ret double %t0
}

; gfx900 V_CVT_F64_U32
define double @V_CVT_F64_U32(i32 %a) {
  %t0 = uitofp i32 %a to double
  ret double %t0
}

; gfx900 V_CVT_I16_F16
define i16 @V_CVT_I16_F16(half %a) {
  %t0 = fptosi half %a to i16
  ret i16 %t0
}

; gfx900 V_CVT_U16_F16
define i16 @V_CVT_U16_F16(half %a) {
  %t0 = fptoui half %a to i16
  ret i16 %t0
}

; gfx900 V_CVT_I32_F32
define i32 @V_CVT_I32_F32(float %a) {
  %t0 = fptosi float %a to i32
  ret i32 %t0
}

; gfx900 V_CVT_U32_F32
define i32 @V_CVT_U32_F32(float %a) {
  %t0 = fptoui float %a to i32
  ret i32 %t0
}

; gfx900 V_CVT_F32_UBYTE0
define float @V_CVT_F32_UBYTE0(i32 %a) {
  %t0 = and i32 %a, 255
  %t1 = uitofp i32 %t0 to float
  ret float %t1
}

; gfx900 V_CVT_F32_UBYTE1
define float @V_CVT_F32_UBYTE1(i32 %a) {
  %t0 = lshr i32 %a, 8
  %t1 = and i32 %t0, 255
  %t2 = uitofp i32 %t1 to float
  ret float %t2
}

; gfx900 V_CVT_F32_UBYTE2
define float @V_CVT_F32_UBYTE2(i32 %a) {
  %t0 = lshr i32 %a, 16
  %t1 = and i32 %t0, 255
  %t2 = uitofp i32 %t1 to float
  ret float %t2
}

; gfx900 V_CVT_F32_UBYTE3
define float @V_CVT_F32_UBYTE3(i32 %a) {
  %t0 = lshr i32 %a, 24
  %t1 = uitofp i32 %t0 to float
  ret float %t1
}

; gfx900 V_ADD_U32
define i32 @V_ADD_U32(i32 %a, i32 %b) {
  %t0 = add i32 %a, %b
  ret i32 %t0
}

; gfx900 V_SUB_U32
define i32 @V_SUB_U32(i32 %a, i32 %b) {
  %t0 = sub i32 %a, %b
  ret i32 %t0
}

; gfx900 V_ADD_U32+clamp
define i32 @V_ADD_U32.clamp(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.uadd.sat.i32(i32 %a, i32 %b)
  ret i32 %t0
}

; gfx900 V_SUB_U32+clamp
define i32 @V_SUB_U32.clamp(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.usub.sat.i32(i32 %a, i32 %b)
  ret i32 %t0
}

; gfx900 V_ADD_I32+clamp
define i32 @V_ADD_I32.clamp(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.sadd.sat.i32(i32 %a, i32 %b)
  ret i32 %t0
}

; gfx900 V_SUB_I32+clamp
define i32 @V_SUB_I32.clamp(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.ssub.sat.i32(i32 %a, i32 %b)
  ret i32 %t0
}

; gfx900 V_ADD_CO_U32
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
define { i32, i32 } @V_SUB_CO_U32(i32 %a, i32 %b) {
  %t0 = sub i32 %a, %b
  %t1 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %a, i32 %b)
  %t2 = extractvalue { i32, i1 } %t1, 1
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 V_ADDC_U32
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

; gfx900 S_ADD_I32
define amdgpu_vs { i32, i32 } @S_ADD_I32(i32 inreg %a, i32 inreg %b) {
  %t0 = add i32 %a, %b
  %t1 = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  %t2 = extractvalue { i32, i1 } %t1, 1
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_SUB_I32
define amdgpu_vs { i32, i32 } @S_SUB_I32(i32 inreg %a, i32 inreg %b) {
  %t0 = sub i32 %a, %b
  %t1 = call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 %a, i32 %b)
  %t2 = extractvalue { i32, i1 } %t1, 1
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_ADDC_U32
define amdgpu_vs { i32, i32 } @S_ADDC_U32(i32 inreg %a, i32 inreg %b, i32 inreg %c) {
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
define amdgpu_vs { i32, i32 } @S_SUBB_U32(i32 inreg %a, i32 inreg %b, i32 inreg %c) {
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
define amdgpu_vs { i32, i32 } @S_ABS_I32(i32 inreg %a) {
  %t0 = call i32 @llvm.abs.i32(i32 %a, i1 false)
  %t1 = icmp ne i32 %t0, 0
  %t2 = zext i1 %t1 to i32
  %t3 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t4 = insertvalue { i32, i32 } %t3, i32 %t2, 1
  ret { i32, i32 } %t4
}

; gfx900 S_ABSDIFF_I32
define amdgpu_vs { i32, i32 } @S_ABSDIFF_I32(i32 inreg %a, i32 inreg %b) {
  %t0 = sub i32 %a, %b
  %t1 = call i32 @llvm.abs.i32(i32 %t0, i1 false)
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 V_ADD3_U32
define i32 @V_ADD3_U32(i32 %a, i32 %b, i32 %c) {
  %t0 = add i32 %a, %b
  %t1 = add i32 %t0, %c
  ret i32 %t1
}

; gfx900 V_XAD_U32
define i32 @V_XAD_U32(i32 %a, i32 %b, i32 %c) {
  %t0 = xor i32 %a, %b
  %t1 = add i32 %t0, %c
  ret i32 %t1
}

; gfx900 V_SAD_U32
define i32 @V_SAD_U32(i32 %a, i32 %b, i32 %c) {
  %t0 = call i32 @llvm.umax.i32(i32 %a, i32 %b)
  %t1 = call i32 @llvm.umin.i32(i32 %a, i32 %b)
  %t2 = sub i32 %t0, %t1
  %t3 = add i32 %t2, %c
  ret i32 %t3
}

; gfx900 V_MUL_LO_U32
define i32 @V_MUL_LO_U32(i32 %a, i32 %b) {
  %t0 = mul i32 %a, %b
  ret i32 %t0
}

; gfx900 V_MUL_HI_U32
define i32 @V_MUL_HI_U32(i32 %a, i32 %b) {
  %t0 = zext i32 %a to i64
  %t1 = zext i32 %b to i64
  %t2 = mul i64 %t0, %t1
  %t3 = lshr i64 %t2, 32
  %t4 = trunc i64 %t3 to i32
  ret i32 %t4
}

; gfx900 V_MUL_HI_I32
define i32 @V_MUL_HI_I32(i32 %a, i32 %b) {
  %t0 = sext i32 %a to i64
  %t1 = sext i32 %b to i64
  %t2 = mul i64 %t0, %t1
  %t3 = lshr i64 %t2, 32
  %t4 = trunc i64 %t3 to i32
  ret i32 %t4
}

; gfx900 V_MUL_U32_U24
define i32 @V_MUL_U32_U24(i32 %a, i32 %b) {
  %t0 = and i32 %a, 16777215
  %t1 = and i32 %b, 16777215
  %t2 = mul i32 %t0, %t1
  ret i32 %t2
}

; gfx900 V_MUL_I32_I24
define i32 @V_MUL_I32_I24(i32 %a, i32 %b) {
  %t0 = shl i32 %a, 8
  %t1 = ashr i32 %t0, 8
  %t2 = shl i32 %b, 8
  %t3 = ashr i32 %t2, 8
  %t4 = mul i32 %t1, %t3
  ret i32 %t4
}

; gfx900 V_MUL_HI_U32_U24
define i32 @V_MUL_HI_U32_U24(i32 %a, i32 %b) {
  %t0 = and i32 %a, 16777215
  %t1 = zext i32 %t0 to i64
  %t2 = and i32 %b, 16777215
  %t3 = zext i32 %t2 to i64
  %t4 = mul i64 %t1, %t3
  %t5 = lshr i64 %t4, 32
  %t6 = trunc i64 %t5 to i32
  ret i32 %t6
}

; gfx900 V_MUL_HI_I32_I24
define i32 @V_MUL_HI_I32_I24(i32 %a, i32 %b) {
  %t0 = shl i32 %a, 8
  %t1 = ashr i32 %t0, 8
  %t2 = sext i32 %t1 to i64
  %t3 = shl i32 %b, 8
  %t4 = ashr i32 %t3, 8
  %t5 = sext i32 %t4 to i64
  %t6 = mul i64 %t2, %t5
  %t7 = lshr i64 %t6, 32
  %t8 = trunc i64 %t7 to i32
  ret i32 %t8
}

; gfx900 V_MAD_U32_U24
define i32 @V_MAD_U32_U24(i32 %a, i32 %b, i32 %c) {
  %t0 = and i32 %a, 16777215
  %t1 = and i32 %b, 16777215
  %t2 = mul i32 %t0, %t1
  %t3 = add i32 %t2, %c
  ret i32 %t3
}

; gfx900 V_MAD_I32_I24
define i32 @V_MAD_I32_I24(i32 %a, i32 %b, i32 %c) {
  %t0 = shl i32 %a, 8
  %t1 = ashr i32 %t0, 8
  %t2 = shl i32 %b, 8
  %t3 = ashr i32 %t2, 8
  %t4 = mul i32 %t1, %t3
  %t5 = add i32 %t4, %c
  ret i32 %t5
}

; gfx900 V_MAD_U16
define i16 @V_MAD_U16(i16 %a, i16 %b, i16 %c) {
  %t0 = mul i16 %a, %b
  %t1 = add i16 %t0, %c
  ret i16 %t1
}

; gfx900 V_MAD_U64_U32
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

; gfx900 V_MIN_I32
define i32 @V_MIN_I32(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  ret i32 %t0
}

; gfx900 V_MAX_I32
define i32 @V_MAX_I32(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.smax.i32(i32 %a, i32 %b)
  ret i32 %t0
}

; gfx900 V_MIN_U32
define i32 @V_MIN_U32(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.umin.i32(i32 %a, i32 %b)
  ret i32 %t0
}

; gfx900 V_MAX_U32
define i32 @V_MAX_U32(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.umax.i32(i32 %a, i32 %b)
  ret i32 %t0
}

; gfx900 V_MIN3_I32
define i32 @V_MIN3_I32(i32 %a, i32 %b, i32 %c) {
  %t0 = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %t1 = call i32 @llvm.smin.i32(i32 %t0, i32 %c)
  ret i32 %t1
}

; gfx900 V_MAX3_I32
define i32 @V_MAX3_I32(i32 %a, i32 %b, i32 %c) {
  %t0 = call i32 @llvm.smax.i32(i32 %a, i32 %b)
  %t1 = call i32 @llvm.smax.i32(i32 %t0, i32 %c)
  ret i32 %t1
}

; gfx900 V_MIN3_U32
define i32 @V_MIN3_U32(i32 %a, i32 %b, i32 %c) {
  %t0 = call i32 @llvm.umin.i32(i32 %a, i32 %b)
  %t1 = call i32 @llvm.umin.i32(i32 %t0, i32 %c)
  ret i32 %t1
}

; gfx900 V_MAX3_U32
define i32 @V_MAX3_U32(i32 %a, i32 %b, i32 %c) {
  %t0 = call i32 @llvm.umax.i32(i32 %a, i32 %b)
  %t1 = call i32 @llvm.umax.i32(i32 %t0, i32 %c)
  ret i32 %t1
}

; gfx1200 V_MINMAX_I32
define i32 @V_MINMAX_I32(i32 %a, i32 %b, i32 %c) {
  %t0 = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %t1 = call i32 @llvm.smax.i32(i32 %t0, i32 %c)
  ret i32 %t1
}

; gfx1200 V_MAXMIN_I32
define i32 @V_MAXMIN_I32(i32 %a, i32 %b, i32 %c) {
  %t0 = call i32 @llvm.smax.i32(i32 %a, i32 %b)
  %t1 = call i32 @llvm.smin.i32(i32 %t0, i32 %c)
  ret i32 %t1
}

; gfx1200 V_MINMAX_U32
define i32 @V_MINMAX_U32(i32 %a, i32 %b, i32 %c) {
  %t0 = call i32 @llvm.umin.i32(i32 %a, i32 %b)
  %t1 = call i32 @llvm.umax.i32(i32 %t0, i32 %c)
  ret i32 %t1
}

; gfx1200 V_MAXMIN_U32
define i32 @V_MAXMIN_U32(i32 %a, i32 %b, i32 %c) {
  %t0 = call i32 @llvm.umax.i32(i32 %a, i32 %b)
  %t1 = call i32 @llvm.umin.i32(i32 %t0, i32 %c)
  ret i32 %t1
}

; gfx900 V_MED3_I16
define i16 @V_MED3_I16(i16 %a, i16 %b, i16 %c) {
  %t0 = call i16 @llvm.smin.i16(i16 %a, i16 %b)
  %t1 = call i16 @llvm.smax.i16(i16 %a, i16 %b)
  %t2 = call i16 @llvm.smin.i16(i16 %t1, i16 %c)
  %t3 = call i16 @llvm.smax.i16(i16 %t0, i16 %t2)
  ret i16 %t3
}

; gfx900 V_MED3_U16
define i16 @V_MED3_U16(i16 %a, i16 %b, i16 %c) {
  %t0 = call i16 @llvm.umin.i16(i16 %a, i16 %b)
  %t1 = call i16 @llvm.umax.i16(i16 %a, i16 %b)
  %t2 = call i16 @llvm.umin.i16(i16 %t1, i16 %c)
  %t3 = call i16 @llvm.umax.i16(i16 %t0, i16 %t2)
  ret i16 %t3
}

; gfx900 S_MIN_I32
define amdgpu_vs { i32, i32 } @S_MIN_I32(i32 inreg %a, i32 inreg %b) {
  %t0 = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %t1 = icmp slt i32 %a, %b
  %t2 = zext i1 %t1 to i32
  %t3 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t4 = insertvalue { i32, i32 } %t3, i32 %t2, 1
  ret { i32, i32 } %t4
}

; gfx900 S_MAX_I32
define amdgpu_vs { i32, i32 } @S_MAX_I32(i32 inreg %a, i32 inreg %b) {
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
define amdgpu_vs { i32, i32 } @S_MIN_U32(i32 inreg %a, i32 inreg %b) {
  %t0 = call i32 @llvm.umin.i32(i32 %a, i32 %b)
  %t1 = icmp ult i32 %a, %b
  %t2 = zext i1 %t1 to i32
  %t3 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t4 = insertvalue { i32, i32 } %t3, i32 %t2, 1
  ret { i32, i32 } %t4
}

; gfx900 S_MAX_U32
define amdgpu_vs { i32, i32 } @S_MAX_U32(i32 inreg %a, i32 inreg %b) {
  %t0 = call i32 @llvm.umax.i32(i32 %a, i32 %b)
  %t1 = icmp eq i32 %a, %b
  %t2 = icmp ugt i32 %a, %b
  %t3 = select i1 %t1, i1 undef, i1 %t2
  %t4 = zext i1 %t3 to i32
  %t5 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t6 = insertvalue { i32, i32 } %t5, i32 %t4, 1
  ret { i32, i32 } %t6
}

; gfx900 V_AND_B32
define i32 @V_AND_B32(i32 %a, i32 %b) {
  %t0 = and i32 %a, %b
  ret i32 %t0
}

; gfx900 V_OR_B32
define i32 @V_OR_B32(i32 %a, i32 %b) {
  %t0 = or i32 %a, %b
  ret i32 %t0
}

; gfx900 V_XOR_B32
define i32 @V_XOR_B32(i32 %a, i32 %b) {
  %t0 = xor i32 %a, %b
  ret i32 %t0
}

; gfx1030 V_XNOR_B32
define i32 @V_XNOR_B32(i32 %a, i32 %b) {
  %t0 = xor i32 %a, %b
  %t1 = xor i32 %t0, -1
  ret i32 %t1
}

; gfx900 V_NOT_B32
define i32 @V_NOT_B32(i32 %a) {
  %t0 = xor i32 %a, -1
  ret i32 %t0
}

; gfx900 V_OR3_B32
define i32 @V_OR3_B32(i32 %a, i32 %b, i32 %c) {
  %t0 = or i32 %a, %b
  %t1 = or i32 %t0, %c
  ret i32 %t1
}

; gfx1030 V_XOR3_B32
define i32 @V_XOR3_B32(i32 %a, i32 %b, i32 %c) {
  %t0 = xor i32 %a, %b
  %t1 = xor i32 %t0, %c
  ret i32 %t1
}

; gfx900 V_AND_OR_B32
define i32 @V_AND_OR_B32(i32 %a, i32 %b, i32 %c) {
  %t0 = and i32 %a, %b
  %t1 = or i32 %t0, %c
  ret i32 %t1
}

; gfx900 V_BFI_B32
define i32 @V_BFI_B32(i32 %a, i32 %b, i32 %c) {
  %t0 = xor i32 %b, %c
  %t1 = and i32 %a, %t0
  %t2 = xor i32 %c, %t1
  ret i32 %t2
}

; gfx900 S_AND_B32
define amdgpu_vs { i32, i32 } @S_AND_B32(i32 inreg %a, i32 inreg %b) {
  %t0 = and i32 %a, %b
  %t1 = icmp ne i32 %t0, 0
  %t2 = zext i1 %t1 to i32
  %t3 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t4 = insertvalue { i32, i32 } %t3, i32 %t2, 1
  ret { i32, i32 } %t4
}

; gfx900 S_OR_B32
define amdgpu_vs { i32, i32 } @S_OR_B32(i32 inreg %a, i32 inreg %b) {
  %t0 = or i32 %a, %b
  %t1 = icmp ne i32 %t0, 0
  %t2 = zext i1 %t1 to i32
  %t3 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t4 = insertvalue { i32, i32 } %t3, i32 %t2, 1
  ret { i32, i32 } %t4
}

; gfx900 S_XOR_B32
define amdgpu_vs { i32, i32 } @S_XOR_B32(i32 inreg %a, i32 inreg %b) {
  %t0 = xor i32 %a, %b
  %t1 = icmp ne i32 %t0, 0
  %t2 = zext i1 %t1 to i32
  %t3 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t4 = insertvalue { i32, i32 } %t3, i32 %t2, 1
  ret { i32, i32 } %t4
}

; gfx900 S_NAND_B32
define amdgpu_vs { i32, i32 } @S_NAND_B32(i32 inreg %a, i32 inreg %b) {
  %t0 = and i32 %a, %b
  %t1 = xor i32 %t0, -1
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_NOR_B32
define amdgpu_vs { i32, i32 } @S_NOR_B32(i32 inreg %a, i32 inreg %b) {
  %t0 = or i32 %a, %b
  %t1 = xor i32 %t0, -1
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_XNOR_B32
define amdgpu_vs { i32, i32 } @S_XNOR_B32(i32 inreg %a, i32 inreg %b) {
  %t0 = xor i32 %a, %b
  %t1 = xor i32 %t0, -1
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_ANDN2_B32
define amdgpu_vs { i32, i32 } @S_ANDN2_B32(i32 inreg %a, i32 inreg %b) {
  %t0 = xor i32 %b, -1
  %t1 = and i32 %a, %t0
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_ORN2_B32
define amdgpu_vs { i32, i32 } @S_ORN2_B32(i32 inreg %a, i32 inreg %b) {
  %t0 = xor i32 %b, -1
  %t1 = or i32 %a, %t0
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_NOT_B32
define amdgpu_vs { i32, i32 } @S_NOT_B32(i32 inreg %a) {
  %t0 = xor i32 %a, -1
  %t1 = icmp ne i32 %t0, 0
  %t2 = zext i1 %t1 to i32
  %t3 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t4 = insertvalue { i32, i32 } %t3, i32 %t2, 1
  ret { i32, i32 } %t4
}

; gfx900 V_LSHLREV_B64
define i64 @V_LSHLREV_B64(i32 %a, i64 %b) {
  %t0 = and i32 %a, 63
  %t1 = zext i32 %t0 to i64
  %t2 = shl i64 %b, %t1
  ret i64 %t2
}

; gfx900 V_LSHRREV_B64
define i64 @V_LSHRREV_B64(i32 %a, i64 %b) {
  %t0 = and i32 %a, 63
  %t1 = zext i32 %t0 to i64
  %t2 = lshr i64 %b, %t1
  ret i64 %t2
}

; gfx900 V_ASHRREV_I64
define i64 @V_ASHRREV_I64(i32 %a, i64 %b) {
  %t0 = and i32 %a, 63
  %t1 = zext i32 %t0 to i64
  %t2 = ashr i64 %b, %t1
  ret i64 %t2
}

; gfx900 V_LSHLREV_B32
define i32 @V_LSHLREV_B32(i32 %a, i32 %b) {
  %t0 = and i32 %a, 31
  %t1 = shl i32 %b, %t0
  ret i32 %t1
}

; gfx900 V_LSHRREV_B32
define i32 @V_LSHRREV_B32(i32 %a, i32 %b) {
  %t0 = and i32 %a, 31
  %t1 = lshr i32 %b, %t0
  ret i32 %t1
}

; gfx900 V_ASHRREV_I32
define i32 @V_ASHRREV_I32(i32 %a, i32 %b) {
  %t0 = and i32 %a, 31
  %t1 = ashr i32 %b, %t0
  ret i32 %t1
}

; gfx900 S_LSHL_B32
define amdgpu_vs { i32, i32 } @S_LSHL_B32(i32 inreg %a, i32 inreg %b) {
  %t0 = and i32 %b, 31
  %t1 = shl i32 %a, %t0
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_LSHR_B32
define amdgpu_vs { i32, i32 } @S_LSHR_B32(i32 inreg %a, i32 inreg %b) {
  %t0 = and i32 %b, 31
  %t1 = lshr i32 %a, %t0
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 S_ASHR_I32
define amdgpu_vs { i32, i32 } @S_ASHR_I32(i32 inreg %a, i32 inreg %b) {
  %t0 = and i32 %b, 31
  %t1 = ashr i32 %a, %t0
  %t2 = icmp ne i32 %t1, 0
  %t3 = zext i1 %t2 to i32
  %t4 = insertvalue { i32, i32 } poison, i32 %t1, 0
  %t5 = insertvalue { i32, i32 } %t4, i32 %t3, 1
  ret { i32, i32 } %t5
}

; gfx900 V_LSHL_OR_B32
define i32 @V_LSHL_OR_B32(i32 %a, i32 %b, i32 %c) {
  %t0 = and i32 %b, 31
  %t1 = shl i32 %a, %t0
  %t2 = or i32 %t1, %c
  ret i32 %t2
}

; gfx900 V_LSHL_ADD_U32
define i32 @V_LSHL_ADD_U32(i32 %a, i32 %b, i32 %c) {
  %t0 = and i32 %b, 31
  %t1 = shl i32 %a, %t0
  %t2 = add i32 %t1, %c
  ret i32 %t2
}

; gfx942 V_LSHL_ADD_U64
define i64 @V_LSHL_ADD_U64(i64 %a, i32 %b, i64 %c) {
  %t0 = and i32 %b, 3
  %t1 = zext i32 %t0 to i64
  %t2 = shl i64 %a, %t1
  %t3 = add i64 %t2, %c
  ret i64 %t3
}

; gfx900 V_ADD_LSHL_U32
define i32 @V_ADD_LSHL_U32(i32 %a, i32 %b, i32 %c) {
  %t0 = add i32 %a, %b
  %t1 = and i32 %c, 31
  %t2 = shl i32 %t0, %t1
  ret i32 %t2
}

; gfx900 V_ALIGNBIT_B32
define i32 @V_ALIGNBIT_B32(i32 %a, i32 %b, i32 %c) {
  %t0 = call i32 @llvm.fshr.i32(i32 %a, i32 %b, i32 %c)
  ret i32 %t0
}

; gfx900 V_PERM_B32
define i32 @V_PERM_B32(i32 %a, i32 %b, i32 %c) {
  %t0 = call i32 @llvm.amdgcn.perm(i32 %a, i32 %b, i32 %c)
  ret i32 %t0
}

; gfx900 V_BFE_U32
define i32 @V_BFE_U32(i32 %a, i32 %b, i32 %c) {
  %t0 = lshr i32 %a, 8
  %t1 = and i32 %t0, 31
  ret i32 %t1
}

; gfx900 V_BFE_I32
define i32 @V_BFE_I32(i32 %a, i32 %b, i32 %c) {
  %t0 = shl i32 %a, 19
  %t1 = ashr i32 %t0, 27
  ret i32 %t1
}

; gfx900 S_BFE_U32
define amdgpu_vs i32 @S_BFE_U32(i32 inreg %a, i32 inreg %b) {
  %t0 = lshr i32 %a, 8
  %t1 = and i32 %t0, 31
  ret i32 %t1
}

; gfx900 S_BFE_I32
define amdgpu_vs i32 @S_BFE_I32(i32 inreg %a, i32 inreg %b) {
  %t0 = shl i32 %a, 19
  %t1 = ashr i32 %t0, 27
  ret i32 %t1
}

; gfx900 V_BFM_B32
define i32 @V_BFM_B32(i32 %a, i32 %b) {
  %t0 = and i32 %a, 31
  %t1 = shl i32 1, %t0
  %t2 = add i32 %t1, -1
  %t3 = and i32 %b, 31
  %t4 = shl i32 %t2, %t3
  ret i32 %t4
}

; gfx900 S_SEXT_I32_I8
define amdgpu_vs i32 @S_SEXT_I32_I8(i32 inreg %a) {
  %t0 = trunc i32 %a to i8
  %t1 = sext i8 %t0 to i32
  ret i32 %t1
}

; gfx900 S_SEXT_I32_I16
define amdgpu_vs i32 @S_SEXT_I32_I16(i16 inreg %a) {
  %t0 = sext i16 %a to i32
  ret i32 %t0
}

; gfx900 S_PACK_LL_B32_B16
define amdgpu_vs i32 @S_PACK_LL_B32_B16(i16 inreg %a, i16 inreg %b) {
  %t0 = insertelement <2 x i16> poison, i16 %a, i32 0
  %t1 = insertelement <2 x i16> %t0, i16 %b, i32 1
  %t2 = bitcast <2 x i16> %t1 to i32
  ret i32 %t2
}

; gfx900 S_PACK_LH_B32_B16
define amdgpu_vs i32 @S_PACK_LH_B32_B16(i16 inreg %a, i32 inreg %b) {
  %t0 = lshr i32 %b, 16
  %t1 = trunc i32 %t0 to i16
  %t2 = insertelement <2 x i16> poison, i16 %a, i32 0
  %t3 = insertelement <2 x i16> %t2, i16 %t1, i32 1
  %t4 = bitcast <2 x i16> %t3 to i32
  ret i32 %t4
}

; gfx1200 S_PACK_HL_B32_B16
define amdgpu_vs i32 @S_PACK_HL_B32_B16(i32 inreg %a, i16 inreg %b) {
  %t0 = lshr i32 %a, 16
  %t1 = trunc i32 %t0 to i16
  %t2 = insertelement <2 x i16> poison, i16 %t1, i32 0
  %t3 = insertelement <2 x i16> %t2, i16 %b, i32 1
  %t4 = bitcast <2 x i16> %t3 to i32
  ret i32 %t4
}

; gfx900 S_PACK_HH_B32_B16
define amdgpu_vs i32 @S_PACK_HH_B32_B16(i32 inreg %a, i32 inreg %b) {
  %t0 = lshr i32 %a, 16
  %t1 = trunc i32 %t0 to i16
  %t2 = lshr i32 %b, 16
  %t3 = trunc i32 %t2 to i16
  %t4 = insertelement <2 x i16> poison, i16 %t1, i32 0
  %t5 = insertelement <2 x i16> %t4, i16 %t3, i32 1
  %t6 = bitcast <2 x i16> %t5 to i32
  ret i32 %t6
}

; gfx900 V_BFREV_B32
define i32 @V_BFREV_B32(i32 %a) {
  %t0 = call i32 @llvm.bitreverse.i32(i32 %a)
  ret i32 %t0
}

; gfx900 V_BCNT_U32_B32
define i32 @V_BCNT_U32_B32(i32 %a, i32 %b) {
  %t0 = call i32 @llvm.ctpop.i32(i32 %a)
  %t1 = add i32 %t0, %b
  ret i32 %t1
}

; gfx900 S_BCNT1_I32_B32
define amdgpu_vs { i32, i32 } @S_BCNT1_I32_B32(i32 inreg %a) {
  %t0 = call i32 @llvm.ctpop.i32(i32 %a)
  %t1 = icmp ne i32 %t0, 0
  %t2 = zext i1 %t1 to i32
  %t3 = insertvalue { i32, i32 } poison, i32 %t0, 0
  %t4 = insertvalue { i32, i32 } %t3, i32 %t2, 1
  ret { i32, i32 } %t4
}

; gfx900 V_FFBH_U32
define i32 @V_FFBH_U32(i32 %a) {
  %t0 = icmp eq i32 %a, 0
  %t1 = call i32 @llvm.ctlz.i32(i32 %a, i1 true)
  %t2 = select i1 %t0, i32 -1, i32 %t1
  ret i32 %t2
}

; gfx900 V_FFBL_B32
define i32 @V_FFBL_B32(i32 %a) {
  %t0 = icmp eq i32 %a, 0
  %t1 = call i32 @llvm.cttz.i32(i32 %a, i1 true)
  %t2 = select i1 %t0, i32 -1, i32 %t1
  ret i32 %t2
}

; gfx1100 V_CNDMASK_B16
define half @V_CNDMASK_B16(half %a, half %b, i32 %c) {
  %t0 = icmp ne i32 %c, 0
  %t1 = select i1 %t0, half %b, half %a
  ret half %t1
}

; gfx1100 V_CMP_CLASS_F16
define i1 @V_CMP_CLASS_F16(half %a) {
  %t0 = call i1 @llvm.is.fpclass(half %a, i32 100)
  ret i1 %t0
}

; gfx950 V_BITOP3_B32
define i32 @V_BITOP3_B32(i32 %a, i32 %b, i32 %c) {
  %t0 = xor i32 %a, -1
  %t1 = and i32 %t0, %c
  %t2 = xor i32 %b, -1
  %t3 = and i32 %t1, %t2
  %t4 = and i32 %a, %b
  %t5 = or i32 %t3, %t4
  ret i32 %t5
}

; gfx1200 V_MINIMUM3_F32
define float @V_MINIMUM3_F32(float %a, float %b, float %c) {
  %t0 = call float @llvm.minimum.f32(float %a, float %b)
  %t1 = call float @llvm.minimum.f32(float %t0, float %c)
  ret float %t1
}

; gfx1200 V_MAXIMUM3_F32
define float @V_MAXIMUM3_F32(float %a, float %b, float %c) {
  %t0 = call float @llvm.maximum.f32(float %a, float %b)
  %t1 = call float @llvm.maximum.f32(float %t0, float %c)
  ret float %t1
}

; gfx1200 V_MINIMUMMAXIMUM_F32
define float @V_MINIMUMMAXIMUM_F32(float %a, float %b, float %c) {
  %t0 = call float @llvm.minimum.f32(float %a, float %b)
  %t1 = call float @llvm.maximum.f32(float %t0, float %c)
  ret float %t1
}

; gfx1200 V_MAXIMUMMINIMUM_F32
define float @V_MAXIMUMMINIMUM_F32(float %a, float %b, float %c) {
  %t0 = call float @llvm.maximum.f32(float %a, float %b)
  %t1 = call float @llvm.minimum.f32(float %t0, float %c)
  ret float %t1
}

; gfx900 V_DIV_FIXUP_F32
define float @V_DIV_FIXUP_F32(float %a, float %b) {
  %t0 = fdiv float %a, %b
  ret float %t0
}

; gfx900 V_SQRT_F32
define float @corrected_root(float %a) {
  %t0 = call float @llvm.sqrt.f32(float %a)
  ret float %t0
}

; gfx900 V_RCP_IFLAG_F32
define i32 @V_RCP_IFLAG_F32(i32 %a, i32 %b) {
  %t0 = udiv i32 %a, %b
  ret i32 %t0
}

; gfx1100 V_ALIGNBIT_B32
define i32 @V_ALIGNBIT_B32_t16(i32 %a, i32 %b, i32 %c) {
  %t0 = call i32 @llvm.fshl.i32(i32 %a, i32 %b, i32 %c)
  ret i32 %t0
}
