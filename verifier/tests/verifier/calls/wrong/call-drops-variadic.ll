; the callee is variadic, so x86-64 needs %al; LangRef: the call's function type must be the callee's
define void @src(ptr %f, double %x) {
  call void (i32, ...) %f(i32 1, double %x)
  ret void
}
define void @tgt(ptr %f, double %x) {
  call void %f(i32 1, double %x)
  ret void
}
