; @u initializes the bytes
declare void @u(ptr initializes((0, 4)))
define void @src(ptr %p) {
  call void @u(ptr %p)
  ret void
}
define void @tgt(ptr initializes((0, 4)) %p) {
  call void @u(ptr %p)
  ret void
}
