declare void @f2(ptr, ptr)

define void @src(ptr  %p, ptr %q) {
  call void @f2(ptr %p, ptr %q)
  ret void
}
define void @tgt(ptr noalias %p, ptr %q) {
  call void @f2(ptr %p, ptr %q)
  ret void
}
