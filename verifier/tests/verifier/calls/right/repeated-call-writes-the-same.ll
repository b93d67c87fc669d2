; the callee reads nothing that it writes
declare void @u(ptr) memory(inaccessiblemem: write, argmem: read)
define void @src(ptr %p) {
  call void @u(ptr %p)
  call void @u(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @u(ptr %p)
  ret void
}
