declare void @f(ptr)

define void @src(ptr %p) {
  call void @f(ptr  %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @f(ptr initializes((0,4)) %p)
  ret void
}
