declare void @f(ptr)
declare void @g()

define i32 @src() {
  %a = alloca i32
  %b = alloca ptr
  store ptr %a, ptr %b
  call void @f(ptr captures(none) %b)
  store i32 1, ptr %a
  call void @g()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt() {
  %a = alloca i32
  %b = alloca ptr
  store ptr %a, ptr %b
  call void @f(ptr captures(none) %b)
  store i32 1, ptr %a
  call void @g()
  %v = load i32, ptr %a
  ret i32 1
}
