; For llc to select AArch64's instructions from, in either byte order.

@table = constant [4 x i16] [i16 1, i16 -2, i16 3, i16 -4]

declare i32 @other(i32, double)

define i64 @fields(i64 %x, i32 %y) {
  %shifted = lshr i64 %x, 7
  %field = and i64 %shifted, 1023
  %wide = sext i32 %y to i64
  %scaled = shl i64 %wide, 3
  %sum = add i64 %field, %scaled
  %masked = and i64 %sum, 6148914691236517205
  ret i64 %masked
}

define i32 @conditions(i32 %x, i32 %y, float %z) {
  %less = icmp slt i32 %x, %y
  %above = fcmp ugt float %z, 1.5
  %both = and i1 %less, %above
  %next = add i32 %y, 1
  %r = select i1 %both, i32 %x, i32 %next
  ret i32 %r
}

define i32 @quotient(i32 %x, i32 %y) {
  %r = sdiv i32 %x, %y
  ret i32 %r
}

define i16 @branches(i64 %i, i1 %c) {
  br i1 %c, label %look, label %done
look:
  %k = and i64 %i, 3
  %p = getelementptr i16, ptr @table, i64 %k
  %v = load i16, ptr %p
  br label %done
done:
  %r = phi i16 [ %v, %look ], [ 9, %0 ]
  ret i16 %r
}

define <8 x i16> @long(<16 x i8> %x, <8 x i16> %y) {
  %high = shufflevector <16 x i8> %x, <16 x i8> poison, <8 x i32> <i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %wide = zext <8 x i8> %high to <8 x i16>
  %sum = add <8 x i16> %y, %wide
  %r = xor <8 x i16> %sum, <i16 1, i16 2, i16 3, i16 4, i16 5, i16 6, i16 7, i16 8>
  ret <8 x i16> %r
}

define <4 x i32> @regrouped(<2 x i64> %x, ptr %p) {
  %loaded = load <4 x i32>, ptr %p
  %cast = bitcast <2 x i64> %x to <4 x i32>
  %r = sub <4 x i32> %loaded, %cast
  ret <4 x i32> %r
}

define <4 x i16> @structures(ptr %p, <4 x i16> %x) {
  %pair = call { <4 x i16>, <4 x i16> } @llvm.aarch64.neon.ld2.v4i16.p0(ptr %p)
  %odd = extractvalue { <4 x i16>, <4 x i16> } %pair, 1
  call void @llvm.aarch64.neon.st2lane.v4i16.p0(<4 x i16> %x, <4 x i16> %odd, i64 2, ptr %p)
  %r = call <4 x i16> @llvm.aarch64.neon.sqrshl.v4i16(<4 x i16> %odd, <4 x i16> %x)
  ret <4 x i16> %r
}

define <3 x i17> @lane_by_lane(<3 x i17> %x, <4 x i8> %y) {
  %first = extractelement <4 x i8> %y, i32 1
  %wide = sext i8 %first to i17
  %r = insertelement <3 x i17> %x, i17 %wide, i32 2
  ret <3 x i17> %r
}

define i32 @calling(i32 %x, double %y) {
  %first = call i32 @other(i32 %x, double %y)
  %r = tail call i32 @other(i32 %first, double 2.0)
  ret i32 %r
}

declare { <4 x i16>, <4 x i16> } @llvm.aarch64.neon.ld2.v4i16.p0(ptr)
declare void @llvm.aarch64.neon.st2lane.v4i16.p0(<4 x i16>, <4 x i16>, i64, ptr)
declare <4 x i16> @llvm.aarch64.neon.sqrshl.v4i16(<4 x i16>, <4 x i16>)
