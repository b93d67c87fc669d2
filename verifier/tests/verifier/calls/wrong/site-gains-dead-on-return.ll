; the caller may read *%p later; LangRef: dead_on_return makes that memory dead when the call returns
declare void @u(ptr)
define void @src(ptr %p) {
  call void @u(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @u(ptr dead_on_return %p)
  ret void
}
