declare void @f(ptr)
@a = private unnamed_addr constant i32 1
@b = private unnamed_addr constant i32 1
define void @src() {
  call void @f(ptr @a)
  ret void
}
define void @tgt() {
  call void @f(ptr @b)
  ret void
}
