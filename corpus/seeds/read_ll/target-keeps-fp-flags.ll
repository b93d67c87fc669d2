define <4 x float> @src(<4 x float> noundef %x) {
  %r = fadd <4 x float> %x, %x
  ret <4 x float> %r
}

define <4 x float> @tgt(<4 x float> noundef %x) {
  %r = fadd nnan <4 x float> %x, %x
  ret <4 x float> %r
}
