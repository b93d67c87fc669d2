; the after side of external-global-gains-alignment.ll
@g = external global [4 x i32], align 16
define <4 x i32> @f() {
  %v = load <4 x i32>, ptr @g, align 16
  ret <4 x i32> %v
}
