; the compiler chooses where an alloca lies
define i1 @src() {
  %a = alloca i32
  %b = alloca i32
  %c = icmp ult ptr %a, %b
  ret i1 %c
}
define i1 @tgt() {
  %a = alloca i32
  %b = alloca i32
  %c = icmp ult ptr %a, %b
  ret i1 false
}
