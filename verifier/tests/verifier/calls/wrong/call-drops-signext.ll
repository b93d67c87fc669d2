; the callee may need the extension; LangRef: signext is part of the ABI and must match the callee
define void @src(ptr %f, i8 %x) {
  call void %f(i8 signext %x)
  ret void
}
define void @tgt(ptr %f, i8 %x) {
  call void %f(i8 %x)
  ret void
}
