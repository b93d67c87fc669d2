; an external function changes convention; LangRef: a call with another convention is undefined behaviour
define i32 @src(i32 %x) {
  ret i32 %x
}
define fastcc i32 @tgt(i32 %x) {
  ret i32 %x
}
