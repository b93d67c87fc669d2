define <4 x i32> @src(<4 x i32> %x) {
  %e0 = extractelement <4 x i32> %x, i32 3
  %v0 = insertelement <4 x i32> undef, i32 %e0, i32 0
  %e1 = extractelement <4 x i32> %x, i32 1
  %v1 = insertelement <4 x i32> %v0, i32 %e1, i32 1
  %e2 = extractelement <4 x i32> %x, i32 3
  %v2 = insertelement <4 x i32> %v1, i32 %e2, i32 3
  ret <4 x i32> %v2
}

define <4 x i32> @tgt(<4 x i32> %x) {
  %r = shufflevector <4 x i32> %x, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 poison, i32 3>
  ret <4 x i32> %r
}
