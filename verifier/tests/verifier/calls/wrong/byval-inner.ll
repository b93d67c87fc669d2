declare void @f(ptr)

define void @src() {
  %a = alloca i32
  %b = alloca ptr
  store ptr %a, ptr %b
  store i32 1, ptr %a
  call void @f(ptr byval(ptr) %b)
  ret void
}
define void @tgt() {
  %a = alloca i32
  %b = alloca ptr
  store ptr %a, ptr %b
  store i32 2, ptr %a
  call void @f(ptr byval(ptr) %b)
  ret void
}
