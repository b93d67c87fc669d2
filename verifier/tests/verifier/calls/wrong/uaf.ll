declare noalias ptr @alloc()
declare void @free(ptr)

define void @src() {
  %p = call ptr @alloc()
  %v = load i32, ptr %p
  call void @free(ptr %p)
  ret void
}
define void @tgt() {
  %p = call ptr @alloc()
  call void @free(ptr %p)
  %v = load i32, ptr %p
  ret void
}
