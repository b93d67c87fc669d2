; LangRef: dead_on_return implies dead_on_unwind
declare void @u()
define void @src(ptr noalias dead_on_return %p) {
  store i32 1, ptr %p
  call void @u() memory(none)
  store i32 0, ptr %p
  ret void
}
define void @tgt(ptr noalias dead_on_return %p) {
  store i32 2, ptr %p
  call void @u() memory(none)
  store i32 0, ptr %p
  ret void
}
