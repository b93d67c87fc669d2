declare void @f(ptr)
declare void @g()

define i32 @src() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @f(ptr readonly captures(address, read_provenance) %a)
  call void @g()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @f(ptr readonly captures(address, read_provenance) %a)
  call void @g()
  %v = load i32, ptr %a
  ret i32 1
}
