; @g is defined elsewhere with align 4; LangRef: the definition must be at least as aligned as the declaration
@g = external global [4 x i32], align 4
define <4 x i32> @f() {
  %v = load <4 x i32>, ptr @g, align 4
  ret <4 x i32> %v
}
