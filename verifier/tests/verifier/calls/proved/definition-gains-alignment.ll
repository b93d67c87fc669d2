; a module may align its own variable further
@g = global [4 x i32] zeroinitializer, align 4
define <4 x i32> @f() {
  %v = load <4 x i32>, ptr @g, align 4
  ret <4 x i32> %v
}
