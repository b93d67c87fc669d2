; Pairs that end alike, and differ further up.

; expect: proved
define double @src_equal_arms(i1 %c, double %x, double %y, double %z) {
  %same = select i1 %c, double %x, double %x
  %less = fcmp ult double %same, %y
  %most = call double @llvm.maxnum(double %z, double %same)
  %r = select i1 %less, double %most, double %y
  ret double %r
}
define double @tgt_equal_arms(i1 %c, double %x, double %y, double %z) {
  %less = fcmp ugt double %y, %x
  %most = call double @llvm.maxnum(double %x, double %z)
  %r = select i1 %less, double %most, double %y
  ret double %r
}

; The heads differ, and the tail hides it.
define i32 @src_hidden(i32 %x, i32 %y, i32 %z) {
  %a = or i32 %x, 256
  %b = add i32 %a, %y
  %c = and i32 %b, 255
  %r = udiv i32 %c, %z
  ret i32 %r
}
define i32 @tgt_hidden(i32 %x, i32 %y, i32 %z) {
  %b = add i32 %x, %y
  %c = and i32 %b, 255
  %r = udiv i32 %c, %z
  ret i32 %r
}

; Each slice of an undef lane is a use of its own on the after side.
; A lane of %x may be one of two values, whose slices the after side may mix.
; expect: unknown: the answer depends on whether the lanes of a shuffle
define <4 x i16> @src_slices(<2 x i64> %x) {
  %lane = shufflevector <2 x i64> %x, <2 x i64> poison, <1 x i32> <i32 1>
  %r = bitcast <1 x i64> %lane to <4 x i16>
  ret <4 x i16> %r
}
define <4 x i16> @tgt_slices(<2 x i64> %x) {
  %all = bitcast <2 x i64> %x to <8 x i16>
  %r = shufflevector <8 x i16> %all, <8 x i16> poison, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  ret <4 x i16> %r
}

; No sample meets these inputs, so only the proof can go wrong.
; expect: refuted: value
define i64 @src_needle(i64 %x, i64 %y) {
  %mixed = mul i64 %x, 6364136223846793005
  %rare = icmp eq i64 %mixed, 1442695040888963407
  %a = select i1 %rare, i64 0, i64 %x
  %r = xor i64 %a, %y
  ret i64 %r
}
define i64 @tgt_needle(i64 %x, i64 %y) {
  %r = xor i64 %x, %y
  ret i64 %r
}

; expect: refuted: more poison
define i1 @src_flag_in_the_tail(i32 %x) {
  %mixed = mul i32 %x, 747796405
  %rare = icmp eq i32 %mixed, 1013904223
  %r = add i1 %rare, true
  ret i1 %r
}
define i1 @tgt_flag_in_the_tail(i32 %x) {
  %mixed = mul i32 %x, 747796405
  %rare = icmp eq i32 %mixed, 1013904223
  %r = add nuw i1 %rare, true
  ret i1 %r
}

; A poison entry of this mask gives undef, and the entry that refines it picks a lane that may be poison.
define <2 x i8> @src_computed_mask(i32 noundef %x, <2 x i8> %v) {
  %m = mul i32 %x, 747796405
  %rare = icmp eq i32 %m, 1013904223
  %k = select i1 %rare, <2 x i32> poison, <2 x i32> zeroinitializer
  %r = call <2 x i8> @laneproof.vector_shuffle(<2 x i8> %v, <2 x i8> %v, <2 x i32> %k)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_computed_mask(i32 noundef %x, <2 x i8> %v) {
  %m = mul i32 %x, 747796405
  %rare = icmp eq i32 %m, 1013904223
  %k = select i1 %rare, <2 x i32> <i32 1, i32 1>, <2 x i32> zeroinitializer
  %r = call <2 x i8> @laneproof.vector_shuffle(<2 x i8> %v, <2 x i8> %v, <2 x i32> %k)
  ret <2 x i8> %r
}
