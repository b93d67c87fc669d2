declare void @g()

define i32 @src(ptr %p) {
  call void @g() memory(read)
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  call void @g() 
  %v = load i32, ptr %p
  ret i32 %v
}
