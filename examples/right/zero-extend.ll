; Interleaving with zeros is a zero extension, but only if the low half of a lane comes first in memory.

define <2 x i32> @src(<4 x i16> %x) {
  %spread = shufflevector <4 x i16> %x, <4 x i16> zeroinitializer, <4 x i32> <i32 0, i32 4, i32 1, i32 4>
  %r = bitcast <4 x i16> %spread to <2 x i32>
  ret <2 x i32> %r
}

define <2 x i32> @tgt(<4 x i16> %x) {
  %low = shufflevector <4 x i16> %x, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
  %r = zext <2 x i16> %low to <2 x i32>
  ret <2 x i32> %r
}
