; sret alone does not make memory dead when @u unwinds
declare void @u()
define void @src(ptr noalias sret(i32) %p) {
  store i32 1, ptr %p
  call void @u() memory(none)
  store i32 0, ptr %p
  ret void
}
define void @tgt(ptr noalias sret(i32) %p) {
  store i32 2, ptr %p
  call void @u() memory(none)
  store i32 0, ptr %p
  ret void
}
