; log may set errno, which %errno may point to; LangRef: memory(errnomem: write) writes the errno variable
declare double @log(double) memory(errnomem: write) nounwind willreturn
define i32 @src(double %x, ptr %errno) {
  store i32 0, ptr %errno
  %r = call double @log(double %x)
  %v = load i32, ptr %errno
  ret i32 %v
}
define i32 @tgt(double %x, ptr %errno) {
  store i32 0, ptr %errno
  %r = call double @log(double %x)
  ret i32 0
}
