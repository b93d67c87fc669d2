; %p = %q is undefined behaviour on the before side; LangRef: noalias holds at a call site too
define i32 @h(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @src(ptr %p, ptr %q) {
  %v = call i32 @h(ptr noalias %p, ptr noalias %q)
  ret i32 %v
}
define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}
