; the compiler chooses where a byval copy lies
declare ptr @u()
define i1 @src(ptr byval(i32) %p) {
  %q = call ptr @u()
  %c = icmp eq ptr %q, %p
  ret i1 %c
}
define i1 @tgt(ptr byval(i32) %p) {
  %q = call ptr @u()
  %c = icmp eq ptr %q, %p
  ret i1 false
}
