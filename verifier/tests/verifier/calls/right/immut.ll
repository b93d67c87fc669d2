declare void @f(ptr)

define void @src(ptr noalias align 4 %p) {
  %a = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  call void @f(ptr noalias readonly captures(none) %a)
  ret void
}
define void @tgt(ptr noalias align 4 %p) {
  call void @f(ptr noalias readonly captures(none) %p)
  ret void
}
