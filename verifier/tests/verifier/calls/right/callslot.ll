declare void @f(ptr)

define void @src(ptr noalias writable dereferenceable(4) align 4 %p) {
  %a = alloca i32
  call void @f(ptr captures(none) %a) nounwind
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 4, i1 false)
  ret void
}
define void @tgt(ptr noalias writable dereferenceable(4) align 4 %p) {
  call void @f(ptr captures(none) %p) nounwind
  ret void
}
