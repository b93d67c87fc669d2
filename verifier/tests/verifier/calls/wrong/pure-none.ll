declare i32 @pure0() memory(read) willreturn nounwind

define i32 @src()  {
  %r = call i32 @pure0()
  ret i32 %r
}
define i32 @tgt() memory(none) {
  %r = call i32 @pure0()
  ret i32 %r
}
