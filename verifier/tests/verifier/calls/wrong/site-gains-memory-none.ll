; @h reads *%p; LangRef: memory(none) at a call site holds of that call
define i32 @h(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @src(ptr %p) {
  %v = call i32 @h(ptr %p)
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  %v = call i32 @h(ptr %p) memory(none)
  ret i32 %v
}
