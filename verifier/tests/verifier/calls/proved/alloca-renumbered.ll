; SROA renumbers the allocas that it leaves
declare void @u(ptr)
define void @src(i32 %x) {
entry:
  %0 = alloca i32
  %1 = alloca i32
  store i32 %x, ptr %0
  %v = load i32, ptr %0
  store i32 %v, ptr %1
  call void @u(ptr %1)
  ret void
}
define void @tgt(i32 %x) {
entry:
  %0 = alloca i32
  store i32 %x, ptr %0
  call void @u(ptr %0)
  ret void
}
