; the argument arrives elsewhere
define i32 @src(i32 inreg %x) {
  ret i32 %x
}
define i32 @tgt(i32 %x) {
  ret i32 %x
}
