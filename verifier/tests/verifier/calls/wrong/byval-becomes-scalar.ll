; a copy in memory becomes a register argument; LangRef: byval and the function type are part of the ABI
define void @src(ptr %f, ptr %x) {
  call void %f(ptr byval(i8) %x)
  ret void
}
define void @tgt(ptr %f, ptr %x) {
  %v = load i8, ptr %x
  call void %f(i8 %v)
  ret void
}
