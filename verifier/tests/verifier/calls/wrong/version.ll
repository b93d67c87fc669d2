declare void @g()
declare i32 @pure(ptr) memory(read) willreturn nounwind

define i32 @src(ptr dereferenceable(4) %p) {
  store i32 1, ptr %p
  store i32 1, ptr %p
  call void @g()
  %r = call i32 @pure(ptr %p)
  store i32 2, ptr %p
  ret i32 %r
}
define i32 @tgt(ptr dereferenceable(4) %p) {
  store i32 1, ptr %p
  call void @g()
  store i32 1, ptr %p
  %r = call i32 @pure(ptr %p)
  store i32 2, ptr %p
  ret i32 %r
}
