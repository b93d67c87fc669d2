; @use may read *%p first; LangRef: a load of a byte that is not yet initialized gives poison
declare void @use(ptr)
define void @src(ptr %p) {
  call void @use(ptr %p)
  store i32 1, ptr %p
  ret void
}
define void @tgt(ptr initializes((0, 4)) %p) {
  call void @use(ptr %p)
  store i32 1, ptr %p
  ret void
}
