define <4 x float> @src(<4 x float> noundef %x, <4 x float> noundef %y) {
  %c = fcmp olt <4 x float> %x, %y
  %r = select <4 x i1> %c, <4 x float> %x, <4 x float> %y
  ret <4 x float> %r
}

define <4 x float> @tgt(<4 x float> noundef %x, <4 x float> noundef %y) {
  %r = call <4 x float> @llvm.x86.sse.min.ps(<4 x float> %x, <4 x float> %y)
  ret <4 x float> %r
}
