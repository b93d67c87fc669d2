define <8 x i8> @src(<2 x float> %x) {
  %v = bitcast <2 x float> %x to <4 x i16>
  %s = shufflevector <4 x i16> %v, <4 x i16> poison, <4 x i32> zeroinitializer
  %r = bitcast <4 x i16> %s to <8 x i8>
  ret <8 x i8> %r
}
define <8 x i8> @tgt(<2 x float> %x) {
  %v = bitcast <2 x float> %x to <8 x i8>
  %r = shufflevector <8 x i8> %v, <8 x i8> poison, <8 x i32> <i32 0, i32 1, i32 0, i32 1, i32 0, i32 1, i32 0, i32 1>
  ret <8 x i8> %r
}
