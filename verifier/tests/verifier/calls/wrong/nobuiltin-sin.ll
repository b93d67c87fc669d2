; this @sin is not the library's; LangRef: a nobuiltin call is not replaced by the built-in meaning
declare double @sin(double) memory(none) nounwind willreturn
define double @src(double %x) {
  %v = call double @sin(double %x) nobuiltin
  ret double %v
}
define double @tgt(double %x) {
  %v = call double @llvm.sin.f64(double %x)
  ret double %v
}
declare double @llvm.sin.f64(double) memory(none) nounwind willreturn speculatable
