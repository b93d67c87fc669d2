; a dropped promise changes no run
declare i32 @u(i32)
define i32 @src(i32 %x) {
  %r = call i32 @u(i32 %x) memory(none) nounwind willreturn
  ret i32 %r
}
define i32 @tgt(i32 %x) {
  %r = call i32 @u(i32 %x)
  ret i32 %r
}
