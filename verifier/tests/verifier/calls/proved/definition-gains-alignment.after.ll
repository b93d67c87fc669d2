; the after side of definition-gains-alignment.ll
@g = global [4 x i32] zeroinitializer, align 16
define <4 x i32> @f() {
  %v = load <4 x i32>, ptr @g, align 16
  ret <4 x i32> %v
}
