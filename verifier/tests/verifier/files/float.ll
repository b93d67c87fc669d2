; Floating point: freedoms, modes and targets.

; expect: proved
define float @src_commute(float %x, float %y) {
  %r = fadd float %x, %y
  ret float %r
}
define float @tgt_commute(float %x, float %y) {
  %r = fadd float %y, %x
  ret float %r
}

; expect: proved
define double @src_times_one(double %x) {
  %r = fmul double %x, 1.0
  ret double %r
}
define double @tgt_times_one(double %x) {
  ret double %x
}

; expect: refuted: value
define half @src_plus_zero(half %x) {
  %r = fadd half %x, 0.0
  ret half %r
}
define half @tgt_plus_zero(half %x) {
  ret half %x
}

; expect: proved
define half @src_plus_zero_nsz(half %x) {
  %r = fadd nsz half %x, 0.0
  ret half %r
}
define half @tgt_plus_zero_nsz(half %x) {
  ret half %x
}

; expect: refuted: value
define float @src_canonical(float %x, float %y) {
  %t = fmul float %x, %y
  %r = call float @llvm.canonicalize(float %t)
  ret float %r
}
define float @tgt_canonical(float %x, float %y) {
  %r = fmul float %x, %y
  ret float %r
}

; expect: proved --target amdgcn:gfx900
define float @src_canonical_ieee(float %x, float %y) {
  %t = fmul float %x, %y
  %r = call float @llvm.canonicalize(float %t)
  ret float %r
}
define float @tgt_canonical_ieee(float %x, float %y) {
  %r = fmul float %x, %y
  ret float %r
}

; expect: refuted
define float @src_flush_appears(float noundef %x) "denormal-fp-math"="preserve-sign" {
  %r = fneg float %x
  ret float %r
}
define float @tgt_flush_appears(float noundef %x) "denormal-fp-math"="preserve-sign" {
  %r = fsub nnan float -0.0, %x
  ret float %r
}

; expect: proved
define float @src_flush_goes(float %x) denormal_fpenv(preservesign) {
  %r = fsub float -0.0, %x
  ret float %r
}
define float @tgt_flush_goes(float %x) denormal_fpenv(preservesign) {
  %r = fneg float %x
  ret float %r
}

; expect: refuted: value
define i1 @src_dynamic(float noundef %x) "denormal-fp-math"="dynamic" {
  %r = call i1 @llvm.is.fpclass(float %x, i32 96)
  ret i1 %r
}
define i1 @tgt_dynamic(float noundef %x) "denormal-fp-math"="dynamic" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

; expect: proved
define float @src_fuse(float %x, float %y, float %z) {
  %r = call float @llvm.fmuladd(float %x, float %y, float %z)
  ret float %r
}
define float @tgt_fuse(float %x, float %y, float %z) {
  %r = call float @llvm.fma(float %x, float %y, float %z)
  ret float %r
}

; expect: refuted: value
define float @src_unfuse(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fma(float %x, float %y, float %z)
  ret float %r
}
define float @tgt_unfuse(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fmuladd(float %x, float %y, float %z)
  ret float %r
}

; expect: tested
define float @src_reassociate(float %x, float %y, float %z) {
  %t = fadd reassoc nsz float %x, %y
  %r = fadd reassoc nsz float %t, %z
  ret float %r
}
define float @tgt_reassociate(float %x, float %y, float %z) {
  %t = fadd reassoc nsz float %y, %z
  %r = fadd reassoc nsz float %x, %t
  ret float %r
}

; expect: refuted: value
define float @src_fast_but_wrong(float %x, float %y) {
  %r = fadd fast float %x, %y
  ret float %r
}
define float @tgt_fast_but_wrong(float %x, float %y) {
  %r = fsub fast float %x, %y
  ret float %r
}

; expect: refuted: value
define float @src_flag_appears(float %x, float %y) {
  %r = fdiv float %x, %y
  ret float %r
}
define float @tgt_flag_appears(float %x, float %y) {
  %r = fdiv arcp float %x, %y
  ret float %r
}

; The NaN is chosen once, though the operand may be undef.
; expect: proved
define half @src_hoist(i1 %c, half noundef %x) {
  %a = fmul half %x, 3.0
  %b = fmul half %x, 5.0
  %r = select i1 %c, half %a, half %b
  ret half %r
}
define half @tgt_hoist(i1 %c, half noundef %x) {
  %k = select i1 %c, half 3.0, half 5.0
  %r = fmul half %x, %k
  ret half %r
}

; expect: proved --target x86_64
define float @src_flushing(float %x, float %y) "denormal-fp-math"="preserve-sign" {
  %t = fmul float %x, %y
  %r = call float @llvm.canonicalize(float %t)
  ret float %r
}
define float @tgt_flushing(float %x, float %y) "denormal-fp-math"="preserve-sign" {
  %r = fmul float %x, %y
  ret float %r
}

; expect: refuted: value
define float @src_flag_spreads(float %x, float %y) {
  %t = fmul float %x, %y
  %r = fadd contract float %t, %y
  ret float %r
}
define float @tgt_flag_spreads(float %x, float %y) {
  %t = fmul contract float %x, %y
  %r = fadd contract float %t, %y
  ret float %r
}

; expect: refuted --target x86_64
define i1 @src_one_way(float noundef %x) "denormal-fp-math"="dynamic" {
  %t = call float @llvm.canonicalize(float %x)
  %r = fcmp oeq float %t, 0.0
  ret i1 %r
}
define i1 @tgt_one_way(float noundef %x) "denormal-fp-math"="dynamic" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

; expect: refuted
define noundef float @src_undef_not_taken(i1 noundef %c, float noundef %y) {
  %t = select i1 %c, float undef, float %y
  %r = fmul nsz float %t, 0.0
  ret float %r
}
define noundef float @tgt_undef_not_taken(i1 noundef %c, float noundef %y) {
  %r = fadd float 1.0, 1.0
  ret float %r
}
