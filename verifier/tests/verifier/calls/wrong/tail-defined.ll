define void @set(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define i32 @src() {
  %a = alloca i32
   call void @set(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt() {
  %a = alloca i32
  tail call void @set(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}
