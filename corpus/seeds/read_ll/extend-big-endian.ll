define <8 x i8> @src(<8 x i8> noundef %x) {
  %r = shufflevector <8 x i8> %x, <8 x i8> <i8 0, i8 0, i8 0, i8 0, i8 undef, i8 undef, i8 undef, i8 undef>, <8 x i32> <i32 8, i32 0, i32 9, i32 1, i32 10, i32 2, i32 11, i32 3>
  ret <8 x i8> %r
}

define <8 x i8> @tgt(<8 x i8> noundef %x) {
  %lo = shufflevector <8 x i8> %x, <8 x i8> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %w = zext <4 x i8> %lo to <4 x i16>
  %r = bitcast <4 x i16> %w to <8 x i8>
  ret <8 x i8> %r
}
