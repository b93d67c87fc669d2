; expect: refuted: value
; why: lane 1 gains arcp
define <2 x float> @src(<2 x float> noundef %x, <2 x float> noundef %y) {
  %a = fdiv arcp <2 x float> %x, %y
  %b = fdiv <2 x float> %x, %y
  %r = shufflevector <2 x float> %a, <2 x float> %b, <2 x i32> <i32 0, i32 3>
  ret <2 x float> %r
}
define <2 x float> @tgt(<2 x float> noundef %x, <2 x float> noundef %y) {
  %a = fdiv arcp <2 x float> %x, %y
  ret <2 x float> %a
}
