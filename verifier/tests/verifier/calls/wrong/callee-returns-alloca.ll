; a callee may return its argument
declare ptr @id(ptr)
define i32 @src() {
  %a = alloca i32
  %q = call ptr @id(ptr %a)
  store i32 1, ptr %a
  store i32 2, ptr %q
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt() {
  %a = alloca i32
  %q = call ptr @id(ptr %a)
  store i32 1, ptr %a
  store i32 2, ptr %q
  ret i32 1
}
