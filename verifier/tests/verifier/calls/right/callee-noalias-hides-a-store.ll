; @u cannot reach the noalias argument of @h, so the first store is dead
declare void @u() nounwind
define void @h(ptr noalias %p) {
  store i32 1, ptr %p
  call void @u()
  store i32 2, ptr %p
  ret void
}
define void @src(ptr %p) {
  call void @h(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @u()
  store i32 2, ptr %p
  ret void
}
