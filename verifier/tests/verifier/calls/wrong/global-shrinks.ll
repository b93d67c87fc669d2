; the after side reads past its smaller @g; LangRef: an access outside the object is undefined behaviour
@g = global [4 x i32] zeroinitializer
define i32 @f() {
  %v = load i32, ptr getelementptr (i8, ptr @g, i64 12)
  ret i32 %v
}
