define float @single(float %a, float %b) {
  %r = fdiv float %a, %b
  ret float %r
}

define float @flushing(float %a, float %b) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %n = fneg float %b
  %r = fdiv float 3.0, %n
  ret float %r
}

define double @double(double %a, double %b) {
  %r = fdiv double %a, %b
  ret double %r
}

define i32 @quotient(i32 %a, i32 %b) {
  %r = udiv i32 %a, %b
  ret i32 %r
}

define i32 @remainder(i32 %a, i32 %b) {
  %r = urem i32 %a, %b
  ret i32 %r
}

define i32 @signed(i32 %a, i32 %b) {
  %r = sdiv i32 %a, %b
  ret i32 %r
}
