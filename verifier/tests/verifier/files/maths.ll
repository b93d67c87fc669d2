; expect: proved
define float @src_floorf(float %x) {
  %r = call float @floorf(float %x)
  ret float %r
}
define float @tgt_floorf(float %x) {
  %r = call float @llvm.floor.f32(float %x)
  ret float %r
}

define double @src_fmin(double %x, double %y) {
  %r = call double @fmin(double %x, double %y)
  ret double %r
}
define double @tgt_fmin(double %x, double %y) {
  %r = call nsz double @llvm.minnum.f64(double %x, double %y)
  ret double %r
}

define fp128 @src_fabsl(fp128 %x) {
  %r = call nnan fp128 @fabsl(fp128 %x)
  ret fp128 %r
}
define fp128 @tgt_fabsl(fp128 %x) {
  %r = call nnan fp128 @llvm.fabs.f128(fp128 %x)
  ret fp128 %r
}

define double @src_root_of_a_size(double %x) {
  %a = call double @fabs(double %x)
  %r = call double @sqrt(double %a)
  ret double %r
}
define double @tgt_root_of_a_size(double %x) {
  %a = call double @fabs(double %x)
  %r = call double @llvm.sqrt.f64(double %a)
  ret double %r
}

define double @src_root_of_squares(double noundef %x, double noundef %y) {
  %a = fmul double %x, %x
  %s = call double @llvm.fmuladd.f64(double %y, double %y, double %a)
  %r = call double @sqrt(double %s)
  ret double %r
}
define double @tgt_root_of_squares(double noundef %x, double noundef %y) {
  %a = fmul double %x, %x
  %s = call double @llvm.fmuladd.f64(double %y, double %y, double %a)
  %r = call double @llvm.sqrt.f64(double %s)
  ret double %r
}

define double @src_root_without_errno(double %x) {
  %r = call double @sqrt(double %x) memory(none)
  ret double %r
}
define double @tgt_root_without_errno(double %x) {
  %r = call double @llvm.sqrt.f64(double %x)
  ret double %r
}

define float @src_shrunk_root(float noundef %x) {
  %e = fpext float %x to double
  %s = call double @sqrt(double %e)
  %r = fptrunc double %s to float
  ret float %r
}
define float @tgt_shrunk_root(float noundef %x) {
  %r = call float @sqrtf(float %x)
  ret float %r
}

define double @src_folded_sine() {
  %r = call double @sin(double 1.0)
  ret double %r
}
define double @tgt_folded_sine() {
  ret double 0x3FEAED548F090CEE
}

define double @src_folded_power() {
  %r = call double @pow(double -2.0, double 3.0)
  ret double %r
}
define double @tgt_folded_power() {
  ret double -8.0
}

define double @src_even_cosine(double %x) {
  %n = fneg double %x
  %r = call double @cos(double %n)
  ret double %r
}
define double @tgt_even_cosine(double %x) {
  %r = call double @cos(double %x)
  ret double %r
}

define double @src_odd_sine(double %x) {
  %n = fneg double %x
  %r = call double @llvm.sin.f64(double %n)
  ret double %r
}
define double @tgt_odd_sine(double %x) {
  %s = call double @llvm.sin.f64(double %x)
  %r = fneg double %s
  ret double %r
}

define double @src_square(double noundef %x) {
  %r = call double @llvm.pow.f64(double %x, double 2.0)
  ret double %r
}
define double @tgt_square(double noundef %x) {
  %r = fmul double %x, %x
  ret double %r
}

define double @src_power_of_two(double %x) {
  %r = call double @pow(double 2.0, double %x)
  ret double %r
}
define double @tgt_power_of_two(double %x) {
  %r = call double @exp2(double %x)
  ret double %r
}

define double @src_scaling(i32 noundef %n) {
  %x = sitofp i32 %n to double
  %r = call double @exp2(double %x)
  ret double %r
}
define double @tgt_scaling(i32 noundef %n) {
  %r = call double @ldexp(double 1.0, i32 %n)
  ret double %r
}

define i1 @src_exponential_is_not_negative(double %x) {
  %e = call double @llvm.exp.f64(double %x)
  %r = fcmp olt double %e, 0.0
  ret i1 %r
}
define i1 @tgt_exponential_is_not_negative(double %x) {
  ret i1 false
}

; expect: refuted: value
define double @src_floor_is_no_ceiling(double %x) {
  %r = call double @floor(double %x)
  ret double %r
}
define double @tgt_floor_is_no_ceiling(double %x) {
  %r = call double @llvm.ceil.f64(double %x)
  ret double %r
}

; expect: refuted: more poison
define fp128 @src_wide_call_gains_a_flag(fp128 %x) {
  %r = call fp128 @fabsl(fp128 %x)
  ret fp128 %r
}
define fp128 @tgt_wide_call_gains_a_flag(fp128 %x) {
  %r = call nnan fp128 @fabsl(fp128 %x)
  ret fp128 %r
}

define fp128 @src_wide_select_gains_a_flag(i1 %c, fp128 %x, fp128 %y) {
  %r = select i1 %c, fp128 %x, fp128 %y
  ret fp128 %r
}
define fp128 @tgt_wide_select_gains_a_flag(i1 %c, fp128 %x, fp128 %y) {
  %r = select ninf i1 %c, fp128 %x, fp128 %y
  ret fp128 %r
}

; expect: refuted: value
define double @src_after_a_root(double %x) {
  %s = call double @sqrt(double %x)
  %r = fadd double %s, 1.0
  ret double %r
}
define double @tgt_after_a_root(double %x) {
  %s = call double @sqrt(double %x)
  %r = fadd double %s, 2.0
  ret double %r
}

; expect: unknown: the answer depends on whether a maths function sets errno
define double @src_errno_dropped(double %x) {
  %r = call double @sqrt(double %x)
  ret double %r
}
define double @tgt_errno_dropped(double %x) {
  %r = call double @llvm.sqrt.f64(double %x)
  ret double %r
}

define double @src_root_of_a_product(double %x, double %y) {
  %a = fmul double %x, %y
  %r = call double @sqrt(double %a)
  ret double %r
}
define double @tgt_root_of_a_product(double %x, double %y) {
  %a = fmul double %x, %y
  %r = call double @llvm.sqrt.f64(double %a)
  ret double %r
}

define double @src_overflow_dropped(double %x) {
  %r = call double @pow(double %x, double 2.0)
  ret double %r
}
define double @tgt_overflow_dropped(double %x) {
  %r = fmul double %x, %x
  ret double %r
}

define double @src_error_folded() {
  %r = call double @log(double -1.0)
  ret double %r
}
define double @tgt_error_folded() {
  ret double 0x7FF8000000000000
}

; expect: unknown: the answer depends on
define i32 @src_errno_read_early(double %x, ptr %p) {
  %s = call double @sqrt(double %x)
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_errno_read_early(double %x, ptr %p) {
  %r = load i32, ptr %p
  %s = call double @sqrt(double %x)
  ret i32 %r
}

; expect: refuted: memory
define void @src_errno_not_cleared(double %x, ptr %p) {
  store i32 0, ptr %p
  %s = call double @sqrt(double %x)
  ret void
}
define void @tgt_errno_not_cleared(double %x, ptr %p) {
  %s = call double @sqrt(double %x)
  ret void
}

; expect: unknown: the answer depends on
define double @src_misfolded_sine() {
  %r = call double @llvm.sin.f64(double 1.0)
  ret double %r
}
define double @tgt_misfolded_sine() {
  ret double 0x3FEAED548F090CEF
}

define double @src_even_sine(double %x) {
  %n = fneg double %x
  %r = call double @llvm.sin.f64(double %n)
  ret double %r
}
define double @tgt_even_sine(double %x) {
  %r = call double @llvm.sin.f64(double %x)
  ret double %r
}

define double @src_cube(double %x) {
  %r = call double @llvm.pow.f64(double %x, double 3.0)
  ret double %r
}
define double @tgt_cube(double %x) {
  %s = fmul double %x, %x
  %r = fmul double %s, %x
  ret double %r
}

define double @src_odd_power_of_a_size(double %x) {
  %a = call double @fabs(double %x)
  %r = call double @llvm.pow.f64(double %a, double 3.0)
  ret double %r
}
define double @tgt_odd_power_of_a_size(double %x) {
  %r = call double @llvm.pow.f64(double %x, double 3.0)
  ret double %r
}

define double @src_half_power_as_a_root(double %x) {
  %r = call double @llvm.pow.f64(double %x, double 0.5)
  ret double %r
}
define double @tgt_half_power_as_a_root(double %x) {
  %r = call double @llvm.sqrt.f64(double %x)
  ret double %r
}

define double @src_nobuiltin_call(double %x) {
  %r = call double @floor(double %x) nobuiltin
  ret double %r
}
define double @tgt_nobuiltin_call(double %x) {
  %r = call double @llvm.floor.f64(double %x)
  ret double %r
}

define double @src_nobuiltin_declaration(double %x) {
  %r = call double @trunc(double %x)
  ret double %r
}
define double @tgt_nobuiltin_declaration(double %x) {
  %r = call double @llvm.trunc.f64(double %x)
  ret double %r
}

define double @src_no_builtins(double %x) "no-builtin-floor" {
  %r = call double @floor(double %x)
  ret double %r
}
define double @tgt_no_builtins(double %x) "no-builtin-floor" {
  %r = call double @llvm.floor.f64(double %x)
  ret double %r
}

define float @src_other_types(float %x) {
  %r = call float @ceil(float %x)
  ret float %r
}
define float @tgt_other_types(float %x) {
  %r = call float @llvm.ceil.f32(float %x)
  ret float %r
}

define double @src_in_another_rounding_mode() strictfp {
  %r = call double @rint(double 0.5) strictfp
  ret double %r
}
define double @tgt_in_another_rounding_mode() strictfp {
  ret double 0.0
}

; expect: tested
define double @src_product_of_exponentials(double %x, double %y) {
  %a = call reassoc double @llvm.exp.f64(double %x)
  %b = call reassoc double @llvm.exp.f64(double %y)
  %r = fmul reassoc double %a, %b
  ret double %r
}
define double @tgt_product_of_exponentials(double %x, double %y) {
  %s = fadd reassoc double %x, %y
  %r = call reassoc double @llvm.exp.f64(double %s)
  ret double %r
}

define double @src_cube_with_afn(double %x) {
  %r = call afn double @llvm.pow.f64(double %x, double 3.0)
  ret double %r
}
define double @tgt_cube_with_afn(double %x) {
  %r = call afn double @llvm.powi.f64.i32(double %x, i32 3)
  ret double %r
}

define double @src_square_of_a_root(double %x) {
  %s = call fast double @llvm.sqrt.f64(double %x)
  %r = fmul fast double %s, %s
  ret double %r
}
define double @tgt_square_of_a_root(double %x) {
  ret double %x
}

define float @src_shrunk_sine(float %x) {
  %e = fpext float %x to double
  %s = call fast double @sin(double %e)
  %r = fptrunc double %s to float
  ret float %r
}
define float @tgt_shrunk_sine(float %x) {
  %r = call fast float @sinf(float %x)
  ret float %r
}

; expect: unknown: the answer depends on
define double @src_exponentials_without_flags(double %x, double %y) {
  %a = call double @llvm.exp.f64(double %x)
  %b = call double @llvm.exp.f64(double %y)
  %r = fmul reassoc double %a, %b
  ret double %r
}
define double @tgt_exponentials_without_flags(double %x, double %y) {
  %s = fadd reassoc double %x, %y
  %r = call reassoc double @llvm.exp.f64(double %s)
  ret double %r
}

define double @src_sum_of_exponentials(double %x, double %y) {
  %a = call fast double @llvm.exp.f64(double %x)
  %b = call fast double @llvm.exp.f64(double %y)
  %r = fadd fast double %a, %b
  ret double %r
}
define double @tgt_sum_of_exponentials(double %x, double %y) {
  %s = fadd fast double %x, %y
  %r = call fast double @llvm.exp.f64(double %s)
  ret double %r
}

define float @src_shrunk_sine_without_flags(float %x) {
  %e = fpext float %x to double
  %s = call double @llvm.sin.f64(double %e)
  %r = fptrunc double %s to float
  ret float %r
}
define float @tgt_shrunk_sine_without_flags(float %x) {
  %r = call float @llvm.sin.f32(float %x)
  ret float %r
}

define double @src_root_of_each_factor(double %x, double %y) {
  %p = fmul reassoc double %x, %y
  %r = call reassoc double @llvm.sqrt.f64(double %p)
  ret double %r
}
define double @tgt_root_of_each_factor(double %x, double %y) {
  %a = call reassoc double @llvm.sqrt.f64(double %x)
  %b = call reassoc double @llvm.sqrt.f64(double %y)
  %r = fmul reassoc double %a, %b
  ret double %r
}

declare double @fabs(double)
declare double @floor(double)
declare double @rint(double)
declare double @sqrt(double)
declare double @sin(double)
declare double @cos(double)
declare double @log(double)
declare double @exp2(double)
declare double @llvm.sin.f64(double)
declare double @llvm.exp.f64(double)
declare float @floorf(float)
declare float @sqrtf(float)
declare float @sinf(float)
declare float @ceil(float)
declare float @llvm.sin.f32(float)
declare double @trunc(double) nobuiltin
declare fp128 @fabsl(fp128)
declare double @fmin(double, double)
declare double @pow(double, double)
declare double @ldexp(double, i32)
declare double @llvm.pow.f64(double, double)
declare double @llvm.powi.f64.i32(double, i32)

; A library need not round correctly, so a call cannot stand for an exact result.
; expect: unknown: the answer depends on what @llvm.pow
define float @src_square_by_pow(float noundef %x) {
  %r = fmul float %x, %x
  ret float %r
}
define float @tgt_square_by_pow(float noundef %x) {
  %r = call float @llvm.pow.f32(float %x, float 2.0)
  ret float %r
}

; expect: unknown: the answer depends on what @llvm.sin
define float @src_constant_by_sin() {
  ret float 0x3FEAED5480000000
}
define float @tgt_constant_by_sin() {
  %r = call float @llvm.sin.f32(float 1.0)
  ret float %r
}

; expect: proved
define float @src_one_folded_and_one_kept() {
  %a = call float @llvm.sin.f32(float 1.0)
  %b = call float @llvm.sin.f32(float 1.0)
  %r = fsub float %a, %b
  ret float %r
}
define float @tgt_one_folded_and_one_kept() {
  %b = call float @llvm.sin.f32(float 1.0)
  %r = fsub float 0x3FEAED5480000000, %b
  ret float %r
}
declare float @llvm.pow.f32(float, float)

define float @src_base_two_of_an_integer(i32 noundef %n) {
  %x = sitofp i32 %n to float
  %p = call float @llvm.pow.f32(float 2.0, float %x)
  ret float %p
}
define float @tgt_base_two_of_an_integer(i32 noundef %n) {
  %x = sitofp i32 %n to float
  %p = call float @llvm.exp2.f32(float %x)
  ret float %p
}
declare float @llvm.exp2.f32(float)
