declare void @f(ptr)

define void @src() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @f(ptr %a)
  call void @f(ptr %a)
  ret void
}
define void @tgt() {
  %a = alloca i32
  call void @f(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @f(ptr %a)
  ret void
}
