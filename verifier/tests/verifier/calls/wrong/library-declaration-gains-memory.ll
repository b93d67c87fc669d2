; puts has effects
declare i32 @puts(ptr)
define i32 @f(ptr %p) {
  %r = call i32 @puts(ptr %p)
  ret i32 %r
}
