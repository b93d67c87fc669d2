declare void @f(ptr)

define void @src(ptr byval(i32) %p) {
  store i32 1, ptr %p
  call void @f(ptr %p)
  ret void
}
define void @tgt(ptr byval(i32) %p) {
  store i32 2, ptr %p
  call void @f(ptr %p)
  ret void
}
