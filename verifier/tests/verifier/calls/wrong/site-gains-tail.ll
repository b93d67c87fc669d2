; @h reads the caller's alloca; LangRef: tail implies that the callee does not access the caller's allocas
@g = global ptr null
define i32 @h() {
  %p = load ptr, ptr @g
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @src() {
  %a = alloca i32
  store i32 1, ptr %a
  store ptr %a, ptr @g
  %r = call i32 @h()
  store ptr null, ptr @g
  ret i32 %r
}
define i32 @tgt() {
  %a = alloca i32
  store i32 1, ptr %a
  store ptr %a, ptr @g
  %r = tail call i32 @h()
  store ptr null, ptr @g
  ret i32 %r
}
