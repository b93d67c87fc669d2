declare i32 @puts(ptr)

define void @src(ptr %p) {
  call i32 @puts(ptr  %p) 
  ret void
}
define void @tgt(ptr %p) {
  call i32 @puts(ptr readnone %p) memory(none)
  ret void
}
