; the second call may free what the first left in *%p
declare void @u(ptr)
define void @src(ptr dereferenceable(8) %p) {
  call void @u(ptr %p)
  %q = load ptr, ptr %p
  %v = load i32, ptr %q
  call void @u(ptr %p)
  ret void
}
define void @tgt(ptr dereferenceable(8) %p) {
  call void @u(ptr %p)
  %q = load ptr, ptr %p
  call void @u(ptr %p)
  %v = load i32, ptr %q
  ret void
}
