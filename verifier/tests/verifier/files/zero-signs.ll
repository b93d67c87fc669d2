; Where the sign of a zero makes no difference the term graph leaves it out, and nowhere else.

; expect: proved
define <8 x float> @src_doubled(<8 x float> %a) {
  %t = fsub <8 x float> %a, %a
  %m = call <8 x float> @llvm.maximum.v8f32(<8 x float> %t, <8 x float> %t)
  %r = fadd nsz <8 x float> %m, %m
  ret <8 x float> %r
}
define <8 x float> @tgt_doubled(<8 x float> %a) {
  %t = fsub nsz <8 x float> %a, %a
  %r = fadd nsz <8 x float> %t, %t
  ret <8 x float> %r
}

define double @src_negated_sum(double %a, double %b) {
  %x = fneg double %a
  %y = fneg double %b
  %r = fadd nsz double %x, %y
  ret double %r
}
define double @tgt_negated_sum(double %a, double %b) {
  %s = fadd nsz double %a, %b
  %r = fneg double %s
  ret double %r
}

define float @src_sum_from_zero(float %a, <15 x float> %v) {
  %r = call fast float @llvm.vector.reduce.fadd.v15f32(float %a, <15 x float> %v)
  ret float %r
}
define float @tgt_sum_from_zero(float %a, <15 x float> %v) {
  %s = fadd fast float 0.0, %a
  %r = call fast float @llvm.vector.reduce.fadd.v15f32(float %s, <15 x float> %v)
  ret float %r
}

; expect: refuted
define half @src_shown_by_a_product(half noundef %a, half noundef %b) {
  %t = fadd half %a, %b
  %r = fmul half %t, %b
  ret half %r
}
define half @tgt_shown_by_a_product(half noundef %a, half noundef %b) {
  %t = fadd nsz half %a, %b
  %r = fmul half %t, %b
  ret half %r
}

define float @src_sum_with_zero(float noundef %a) {
  %r = fadd float %a, 0.0
  ret float %r
}
define float @tgt_sum_with_zero(float noundef %a) {
  ret float %a
}

define float @src_sum_with_one(float noundef %a) {
  %r = fadd nsz float %a, 1.0
  ret float %r
}
define float @tgt_sum_with_one(float noundef %a) {
  ret float %a
}

define i1 @src_other_select_of_zero(i1 noundef %c, float noundef %a) {
  %t = select i1 %c, float 0.0, float %a
  %r = fcmp oeq float %t, 0.0
  ret i1 %r
}
define i1 @tgt_other_select_of_zero(i1 noundef %c, float noundef %a) {
  %r = fcmp oeq float %a, 0.0
  ret i1 %r
}

define i1 @src_zero_replaced(float noundef %a) {
  %c = call i1 @llvm.is.fpclass.f32(float %a, i32 96)
  %t = select i1 %c, float 1.0, float %a
  %r = fcmp oeq float %t, 0.0
  ret i1 %r
}
define i1 @tgt_zero_replaced(float noundef %a) {
  %r = fcmp oeq float %a, 0.0
  ret i1 %r
}

; `arcp` makes a division of this product, and that shows the sign of its divisor.
; expect: tested
define float @src_divisor(float noundef %a, float noundef %x) {
  %z = call i1 @llvm.is.fpclass.f32(float %x, i32 96)
  %b = select i1 %z, float 0.0, float %x
  %q = fdiv arcp float 1.0, %b
  %r = fmul nsz arcp float %a, %q
  ret float %r
}
define float @tgt_divisor(float noundef %a, float noundef %x) {
  %r = fdiv float %a, %x
  ret float %r
}
