; LangRef: the callee does not free a nofree argument, and with noalias it has no other pointer to it
declare void @u(ptr nofree captures(none)) nosync
define i32 @src(ptr noalias %p) {
  %v = load i32, ptr %p
  call void @u(ptr %p)
  ret i32 0
}
define i32 @tgt(ptr noalias %p) {
  call void @u(ptr %p)
  %v = load i32, ptr %p
  ret i32 0
}
