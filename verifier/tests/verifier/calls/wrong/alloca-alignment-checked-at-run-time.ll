; 1 becomes 2; the store runs only where the address is aligned; LangRef: an alloca has at least its alignment, and only an overestimate is undefined behaviour
define i32 @src() {
  %a = alloca [4 x i8], align 1
  %i = ptrtoint ptr %a to i64
  %m = and i64 %i, 3
  %c = icmp eq i64 %m, 0
  br i1 %c, label %t, label %f
t:
  store i32 0, ptr %a, align 4
  ret i32 1
f:
  ret i32 1
}
define i32 @tgt() {
  %a = alloca [4 x i8], align 4
  ret i32 2
}
