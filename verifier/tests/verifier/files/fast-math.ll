; expect: proved
define float @fuse(float %a, float %b, float %c) {
  %m = fmul contract float %a, %b
  %r = fadd contract float %m, %c
  ret float %r
}
define float @fuse.after(float %a, float %b, float %c) {
  %r = call contract float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}
define <4 x double> @fuse_subtracted(<4 x double> %a, <4 x double> %b, <4 x double> %c) {
  %m = fmul contract <4 x double> %a, %b
  %r = fsub contract <4 x double> %c, %m
  ret <4 x double> %r
}
define <4 x double> @fuse_subtracted.after(<4 x double> %a, <4 x double> %b, <4 x double> %c) {
  %n = fneg <4 x double> %a
  %r = call <4 x double> @llvm.fma.v4f64(<4 x double> %n, <4 x double> %b, <4 x double> %c)
  ret <4 x double> %r
}
define float @fuse_extended(half %a, half %b, float %c) {
  %m = fmul contract half %a, %b
  %e = fpext half %m to float
  %r = fadd contract float %c, %e
  ret float %r
}
define float @fuse_extended.after(half %a, half %b, float %c) {
  %x = fpext half %a to float
  %y = fpext half %b to float
  %r = call float @llvm.fma.f32(float %x, float %y, float %c)
  ret float %r
}
define float @reciprocal(float %a, float %b) {
  %r = fdiv arcp float %a, %b
  ret float %r
}
define float @reciprocal.after(float %a, float %b) {
  %i = fdiv arcp float 1.0, %b
  %r = fmul arcp float %a, %i
  ret float %r
}
define float @reciprocal_of_three(float %a) {
  %r = fdiv arcp float %a, 3.0
  ret float %r
}
define float @reciprocal_of_three.after(float %a) {
  %r = fmul arcp float %a, 0x3FD5555560000000
  ret float %r
}

; expect: refuted
define float @multiply_lacks_it(float %a, float %b, float %c) {
  %m = fmul float %a, %b
  %r = fadd contract float %m, %c
  ret float %r
}
define float @multiply_lacks_it.after(float %a, float %b, float %c) {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}
define float @add_lacks_it(float %a, float %b, float %c) {
  %m = fmul fast float %a, %b
  %r = fadd float %m, %c
  ret float %r
}
define float @add_lacks_it.after(float %a, float %b, float %c) {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}
define float @contract_does_not_reorder(float %a, float %b, float %c) {
  %s = fadd contract float %a, %b
  %r = fadd contract float %s, %c
  ret float %r
}
define float @contract_does_not_reorder.after(float %a, float %b, float %c) {
  %s = fadd contract float %b, %c
  %r = fadd contract float %a, %s
  ret float %r
}
define float @gains_contract(float %a, float %b, float %c) {
  %m = fmul float %a, %b
  %r = fadd float %m, %c
  ret float %r
}
define float @gains_contract.after(float %a, float %b, float %c) {
  %m = fmul contract float %a, %b
  %r = fadd contract float %m, %c
  ret float %r
}
define float @inner_sum_is_fixed(float %a, float %b, float %c) {
  %s = fadd float %a, %b
  %r = fadd reassoc nsz float %s, %c
  ret float %r
}
define float @inner_sum_is_fixed.after(float %a, float %b, float %c) {
  %s = fadd float %b, %c
  %r = fadd float %a, %s
  ret float %r
}
define float @wrong_sign(float %a, float %b, float %c) {
  %s = fsub reassoc nsz float %a, %b
  %r = fsub reassoc nsz float %s, %c
  ret float %r
}
define float @wrong_sign.after(float %a, float %b, float %c) {
  %s = fsub reassoc nsz float %b, %c
  %r = fsub reassoc nsz float %a, %s
  ret float %r
}
define float @beyond_the_bound(float %a) {
  %r = fdiv float %a, 3.0, !fpmath !0
  ret float %r
}
define float @beyond_the_bound.after(float %a) {
  %r = fmul float %a, 0x3FD5550000000000
  ret float %r
}

; expect: tested
define float @distribute(float %a, float %b, float %c) {
  %x = fmul reassoc nsz float %a, %c
  %y = fmul reassoc nsz float %b, %c
  %r = fadd reassoc nsz float %x, %y
  ret float %r
}
define float @distribute.after(float %a, float %b, float %c) {
  %s = fadd reassoc nsz float %a, %b
  %r = fmul reassoc nsz float %s, %c
  ret float %r
}
define double @tree(<4 x double> %v) {
  %r = call fast double @llvm.vector.reduce.fadd.v4f64(double -0.0, <4 x double> %v)
  ret double %r
}
define double @tree.after(<4 x double> %v) {
  %h = shufflevector <4 x double> %v, <4 x double> poison, <4 x i32> <i32 2, i32 3, i32 poison, i32 poison>
  %s = fadd fast <4 x double> %v, %h
  %x = extractelement <4 x double> %s, i32 0
  %y = extractelement <4 x double> %s, i32 1
  %r = fadd fast double %x, %y
  ret double %r
}

; The product of the constants was rounded, though nothing rounds at run time for -0.25.
; expect: unknown: the answer depends on
define float @joined(float %x) {
  %a = fadd reassoc float %x, 0x3FD0000020000000
  %r = fmul reassoc float %a, 0xBFD0000020000000
  ret float %r
}
define float @joined.after(float %x) {
  %m = fmul reassoc float %x, 0xBFD0000020000000
  %r = fadd reassoc float %m, 0xBFB0000040000000
  ret float %r
}
; expect: refuted
define float @misjoined(float %x) {
  %a = fadd reassoc float %x, 3.0
  %r = fmul reassoc float %a, 5.0
  ret float %r
}
define float @misjoined.after(float %x) {
  %m = fmul reassoc float %x, 5.0
  %r = fadd reassoc float %m, 8.0
  ret float %r
}

!0 = !{float 2.5}
