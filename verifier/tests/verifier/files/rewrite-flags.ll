; expect: refuted: value
define <2 x float> @src_to_a_lane(<2 x float> noundef %x, <2 x float> noundef %y) {
  %a = fdiv arcp <2 x float> %x, %y
  %b = fdiv <2 x float> %x, %y
  %r = shufflevector <2 x float> %a, <2 x float> %b, <2 x i32> <i32 0, i32 3>
  ret <2 x float> %r
}
define <2 x float> @tgt_to_a_lane(<2 x float> noundef %x, <2 x float> noundef %y) {
  %a = fdiv arcp <2 x float> %x, %y
  %b = fdiv <2 x float> %x, %y
  ret <2 x float> %a
}

; expect: proved
define <2 x float> @src_lane_loses_it(<2 x float> noundef %x, <2 x float> noundef %y) {
  %a = fdiv arcp <2 x float> %x, %y
  %b = fdiv <2 x float> %x, %y
  %r = shufflevector <2 x float> %a, <2 x float> %b, <2 x i32> <i32 0, i32 3>
  ret <2 x float> %r
}
define <2 x float> @tgt_lane_loses_it(<2 x float> noundef %x, <2 x float> noundef %y) {
  %a = fdiv arcp <2 x float> %x, %y
  %b = fdiv <2 x float> %x, %y
  ret <2 x float> %b
}

; expect: refuted: memory
define void @src_stores_swap(<2 x float> noundef %x, <2 x float> noundef %y, ptr %p, ptr %q) {
  %a = fdiv arcp <2 x float> %x, %y
  %b = fdiv <2 x float> %x, %y
  store <2 x float> %a, ptr %p
  store <2 x float> %b, ptr %q
  ret void
}
define void @tgt_stores_swap(<2 x float> noundef %x, <2 x float> noundef %y, ptr %p, ptr %q) {
  %a = fdiv arcp <2 x float> %x, %y
  %b = fdiv <2 x float> %x, %y
  store <2 x float> %b, ptr %p
  store <2 x float> %a, ptr %q
  ret void
}

; expect: proved
define float @src_scalarized(<2 x float> noundef %x, <2 x float> noundef %y) {
  %a = fdiv arcp <2 x float> %x, %y
  %r = extractelement <2 x float> %a, i32 1
  ret float %r
}
define float @tgt_scalarized(<2 x float> noundef %x, <2 x float> noundef %y) {
  %a = extractelement <2 x float> %x, i32 1
  %b = extractelement <2 x float> %y, i32 1
  %r = fdiv arcp float %a, %b
  ret float %r
}

; expect: refuted: value
define float @src_through_select(i1 noundef %c, float noundef %x, float noundef %y, float noundef %z) {
  %a = fdiv arcp float %x, %y
  %b = fdiv float %x, %z
  %r = select i1 %c, float %a, float %b
  ret float %r
}
define float @tgt_through_select(i1 noundef %c, float noundef %x, float noundef %y, float noundef %z) {
  %s = select i1 %c, float %y, float %z
  %r = fdiv arcp float %x, %s
  ret float %r
}

; expect: proved
define float @src_both_arms_had_it(i1 noundef %c, float noundef %x, float noundef %y, float noundef %z) {
  %a = fdiv arcp float %x, %y
  %b = fdiv arcp float %x, %z
  %r = select i1 %c, float %a, float %b
  ret float %r
}
define float @tgt_both_arms_had_it(i1 noundef %c, float noundef %x, float noundef %y, float noundef %z) {
  %s = select i1 %c, float %y, float %z
  %r = fdiv arcp float %x, %s
  ret float %r
}

; expect: unknown: the after side adds `!fpmath 2.5
define float @src_bound_grows(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !{float 1.0}
  ret float %r
}
define float @tgt_bound_grows(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !{float 2.5}
  ret float %r
}

; expect: proved
define float @src_bound_shrinks(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !{float 2.5}
  ret float %r
}
define float @tgt_bound_shrinks(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !{float 1.0}
  ret float %r
}

; expect: unknown: the after side adds `afn
define float @src_bound_goes(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !{float 2.5}
  ret float %r
}
define float @tgt_bound_goes(float %x, float %y) {
  %r = fdiv afn float %x, %y
  ret float %r
}
