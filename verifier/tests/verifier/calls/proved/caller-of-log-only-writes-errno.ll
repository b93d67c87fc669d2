; what opt infers of a function that calls log
declare double @log(double) memory(errnomem: write) nounwind willreturn
define double @src(double noundef %x) {
  %r = call double @log(double %x)
  ret double %r
}
define double @tgt(double noundef %x) memory(errnomem: write) {
  %r = call double @log(double %x)
  ret double %r
}
