define i32 @src(ptr noalias noundef %p) {
  %v = load i64, ptr %p, align 8
  store i64 %v, ptr %p, align 8
  %r = call i32 @get()
  ret i32 %r
}
define i32 @tgt(ptr noalias noundef %p) {
  %r = call i32 @get()
  ret i32 %r
}
declare i32 @get()
