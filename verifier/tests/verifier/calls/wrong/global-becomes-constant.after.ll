; the after side of global-becomes-constant.ll
@g = constant i32 1
define void @f() {
  store i32 2, ptr @g
  ret void
}
