; the load is defined if the linker picks a larger @a; LangRef: a weak, linkonce or common definition may resolve to one of greater size
@a = common global [1 x i32] zeroinitializer
define i32 @src() {
  %v = load i32, ptr getelementptr (i8, ptr @a, i64 4)
  ret i32 %v
}
define i32 @tgt() {
  ret i32 7
}
