; eight bytes are not errno
declare double @log(double) memory(errnomem: write) nounwind willreturn
define i64 @src(double %x, ptr %p) {
  store i64 0, ptr %p
  %r = call double @log(double %x)
  %v = load i64, ptr %p
  ret i64 %v
}
define i64 @tgt(double %x, ptr %p) {
  store i64 0, ptr %p
  %r = call double @log(double %x)
  ret i64 0
}
