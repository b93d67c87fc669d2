declare void @f(ptr)

define void @src(ptr sret(i32) %p) {
  store i32 1, ptr %p
  call void @f(ptr %p)
  store i32 0, ptr %p
  ret void
}
define void @tgt(ptr sret(i32) %p) {
  store i32 2, ptr %p
  call void @f(ptr %p)
  store i32 0, ptr %p
  ret void
}
