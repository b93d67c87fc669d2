; LangRef: after lifetime.start the object is uninitialized, so the second call no longer finds what the first left
declare void @u(ptr)
define void @src() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @u(ptr %a)
  call void @u(ptr %a)
  ret void
}
define void @tgt() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @u(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @u(ptr %a)
  ret void
}
