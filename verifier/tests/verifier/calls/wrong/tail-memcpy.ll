define i32 @src(ptr %p) {
  %a = alloca i32
   call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  %a = alloca i32
  tail call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  %v = load i32, ptr %a
  ret i32 %v
}
