; the after side of global-shrinks.ll
@g = global [2 x i32] zeroinitializer
define i32 @f() {
  %v = load i32, ptr getelementptr (i8, ptr @g, i64 12)
  ret i32 %v
}
