; the store moves past lifetime.end, so it may hit a reused slot; LangRef: a store to a dead stack object is undefined behaviour
define void @src() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store volatile i32 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define void @tgt() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  store volatile i32 1, ptr %a
  ret void
}
