; @u reaches %x through 20 stack objects and may write it; LangRef: a callee with no memory attribute may write all that it can reach
declare void @u(ptr)
define i32 @src() {
  %a0 = alloca ptr
  %a1 = alloca ptr
  %a2 = alloca ptr
  %a3 = alloca ptr
  %a4 = alloca ptr
  %a5 = alloca ptr
  %a6 = alloca ptr
  %a7 = alloca ptr
  %a8 = alloca ptr
  %a9 = alloca ptr
  %a10 = alloca ptr
  %a11 = alloca ptr
  %a12 = alloca ptr
  %a13 = alloca ptr
  %a14 = alloca ptr
  %a15 = alloca ptr
  %a16 = alloca ptr
  %a17 = alloca ptr
  %a18 = alloca ptr
  %a19 = alloca ptr
  %x = alloca i32
  store i32 1, ptr %x
  store ptr %x, ptr %a19
  store ptr %a1, ptr %a0
  store ptr %a2, ptr %a1
  store ptr %a3, ptr %a2
  store ptr %a4, ptr %a3
  store ptr %a5, ptr %a4
  store ptr %a6, ptr %a5
  store ptr %a7, ptr %a6
  store ptr %a8, ptr %a7
  store ptr %a9, ptr %a8
  store ptr %a10, ptr %a9
  store ptr %a11, ptr %a10
  store ptr %a12, ptr %a11
  store ptr %a13, ptr %a12
  store ptr %a14, ptr %a13
  store ptr %a15, ptr %a14
  store ptr %a16, ptr %a15
  store ptr %a17, ptr %a16
  store ptr %a18, ptr %a17
  store ptr %a19, ptr %a18
  call void @u(ptr %a0)
  %v = load i32, ptr %x
  ret i32 %v
}
define i32 @tgt() {
  %a0 = alloca ptr
  %a1 = alloca ptr
  %a2 = alloca ptr
  %a3 = alloca ptr
  %a4 = alloca ptr
  %a5 = alloca ptr
  %a6 = alloca ptr
  %a7 = alloca ptr
  %a8 = alloca ptr
  %a9 = alloca ptr
  %a10 = alloca ptr
  %a11 = alloca ptr
  %a12 = alloca ptr
  %a13 = alloca ptr
  %a14 = alloca ptr
  %a15 = alloca ptr
  %a16 = alloca ptr
  %a17 = alloca ptr
  %a18 = alloca ptr
  %a19 = alloca ptr
  %x = alloca i32
  store i32 1, ptr %x
  store ptr %x, ptr %a19
  store ptr %a1, ptr %a0
  store ptr %a2, ptr %a1
  store ptr %a3, ptr %a2
  store ptr %a4, ptr %a3
  store ptr %a5, ptr %a4
  store ptr %a6, ptr %a5
  store ptr %a7, ptr %a6
  store ptr %a8, ptr %a7
  store ptr %a9, ptr %a8
  store ptr %a10, ptr %a9
  store ptr %a11, ptr %a10
  store ptr %a12, ptr %a11
  store ptr %a13, ptr %a12
  store ptr %a14, ptr %a13
  store ptr %a15, ptr %a14
  store ptr %a16, ptr %a15
  store ptr %a17, ptr %a16
  store ptr %a18, ptr %a17
  store ptr %a19, ptr %a18
  call void @u(ptr %a0)
  ret i32 1
}
