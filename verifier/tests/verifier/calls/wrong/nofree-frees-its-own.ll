; the new load may follow a free; LangRef: a nofree function may free memory that it allocated
declare noalias ptr @make()
declare void @release(ptr)
define i32 @src() nofree {
  %p = call ptr @make()
  %v = load i32, ptr %p
  call void @release(ptr %p)
  ret i32 %v
}
define i32 @tgt() nofree {
  %p = call ptr @make()
  %v = load i32, ptr %p
  call void @release(ptr %p)
  %w = load i32, ptr %p
  ret i32 %v
}
