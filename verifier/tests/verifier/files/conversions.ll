; Which conversions and roundings quiet and flush, per target.

; expect: refuted --target aarch64
define half @src_fz16_spares_conversions(float noundef %x) "denormal-fp-math"="preserve-sign" {
  %t = fptrunc float %x to half
  %c = call half @llvm.canonicalize.f16(half %t)
  ret half %c
}
define half @tgt_fz16_spares_conversions(float noundef %x) "denormal-fp-math"="preserve-sign" {
  %t = fptrunc float %x to half
  ret half %t
}

; expect: proved --target aarch64
define float @src_fz_flushes_conversions(double noundef %x) "denormal-fp-math"="preserve-sign" {
  %t = fptrunc double %x to float
  %c = call float @llvm.canonicalize.f32(float %t)
  ret float %c
}
define float @tgt_fz_flushes_conversions(double noundef %x) "denormal-fp-math"="preserve-sign" {
  %t = fptrunc double %x to float
  ret float %t
}

; expect: proved --target amdgcn:gfx9
define half @src_gfx9_converts(float noundef %x) "denormal-fp-math"="preserve-sign" {
  %t = fptrunc float %x to half
  %c = call half @llvm.canonicalize.f16(half %t)
  ret half %c
}
define half @tgt_gfx9_converts(float noundef %x) "denormal-fp-math"="preserve-sign" {
  %t = fptrunc float %x to half
  ret half %t
}

; expect: unknown: the answer depends on --target amdgcn:gfx6
define half @src_gfx6_has_no_half_mode(float noundef %x) "denormal-fp-math"="preserve-sign" {
  %t = fptrunc float %x to half
  %c = call half @llvm.canonicalize.f16(half %t)
  ret half %c
}
define half @tgt_gfx6_has_no_half_mode(float noundef %x) "denormal-fp-math"="preserve-sign" {
  %t = fptrunc float %x to half
  ret half %t
}

; expect: refuted --target amdgcn:gfx9
define half @src_double_to_half_is_expanded(double noundef %x) "denormal-fp-math"="preserve-sign" {
  %t = fptrunc double %x to half
  %c = call half @llvm.canonicalize.f16(half %t)
  ret half %c
}
define half @tgt_double_to_half_is_expanded(double noundef %x) "denormal-fp-math"="preserve-sign" {
  %t = fptrunc double %x to half
  ret half %t
}

; expect: refuted --target amdgcn:gfx6
define double @src_gfx6_expands_trunc(double noundef %x) {
  %t = call double @llvm.trunc.f64(double %x)
  %c = call double @llvm.canonicalize.f64(double %t)
  ret double %c
}
define double @tgt_gfx6_expands_trunc(double noundef %x) {
  %t = call double @llvm.trunc.f64(double %x)
  ret double %t
}

; expect: proved --target amdgcn:gfx7
define double @src_gfx7_has_trunc(double noundef %x) {
  %t = call double @llvm.trunc.f64(double %x)
  %c = call double @llvm.canonicalize.f64(double %t)
  ret double %c
}
define double @tgt_gfx7_has_trunc(double noundef %x) {
  %t = call double @llvm.trunc.f64(double %x)
  ret double %t
}

; expect: refuted --target x86_64
define float @src_bfloat_is_shifted(bfloat noundef %x) {
  %t = fpext bfloat %x to float
  %c = call float @llvm.canonicalize.f32(float %t)
  ret float %c
}
define float @tgt_bfloat_is_shifted(bfloat noundef %x) {
  %t = fpext bfloat %x to float
  ret float %t
}

; expect: unknown: the answer depends on --target amdgcn:gfx9
define float @src_no_hardware_has_positive_zero(double noundef %x) "denormal-fp-math"="positive-zero" {
  %t = fptrunc double %x to float
  %c = call float @llvm.canonicalize.f32(float %t)
  ret float %c
}
define float @tgt_no_hardware_has_positive_zero(double noundef %x) "denormal-fp-math"="positive-zero" {
  %t = fptrunc double %x to float
  ret float %t
}
