; both are unnamed_addr
@a = private unnamed_addr constant i32 1
@b = private unnamed_addr constant i32 1
define i1 @src() {
  %c = icmp eq ptr @a, @b
  ret i1 %c
}
define i1 @tgt() {
  %c = icmp eq ptr @a, @b
  ret i1 true
}
