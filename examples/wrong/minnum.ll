; A compare and select is not minnum.

define <2 x float> @src(<2 x float> %x, <2 x float> %y) {
  %less = fcmp olt <2 x float> %x, %y
  %r = select <2 x i1> %less, <2 x float> %x, <2 x float> %y
  ret <2 x float> %r
}

define <2 x float> @tgt(<2 x float> %x, <2 x float> %y) {
  %r = call <2 x float> @llvm.minnum(<2 x float> %x, <2 x float> %y)
  ret <2 x float> %r
}
