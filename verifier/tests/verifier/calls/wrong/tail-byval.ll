declare void @f(ptr)

define void @src(ptr byval(i32) %p) {
   call void @f(ptr %p)
  ret void
}
define void @tgt(ptr byval(i32) %p) {
  tail call void @f(ptr %p)
  ret void
}
