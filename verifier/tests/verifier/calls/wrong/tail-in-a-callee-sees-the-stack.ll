; tail speaks of the stack of @h, and not of its callers
declare void @u(ptr)
define void @h(ptr %p) {
  tail call void @u(ptr %p)
  ret void
}
define i32 @src() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @h(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @h(ptr %a)
  %v = load i32, ptr %a
  ret i32 1
}
