; LangRef: a weak definition may be replaced
@a = weak constant i32 3
define i32 @src() {
  %v = load i32, ptr @a
  ret i32 %v
}
define i32 @tgt() {
  ret i32 3
}
