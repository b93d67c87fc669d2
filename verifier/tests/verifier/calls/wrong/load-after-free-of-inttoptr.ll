; the new load may follow a free; LangRef: an access outside a live allocated object is undefined behaviour
declare void @release(ptr)
define i32 @src(i64 %q) {
  %p = inttoptr i64 %q to ptr
  %v = load i32, ptr %p
  call void @release(ptr %p)
  ret i32 %v
}
define i32 @tgt(i64 %q) {
  %p = inttoptr i64 %q to ptr
  %v = load i32, ptr %p
  call void @release(ptr %p)
  %w = load i32, ptr %p
  ret i32 %v
}
