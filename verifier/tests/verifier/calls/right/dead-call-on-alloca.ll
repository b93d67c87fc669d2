; the call writes only a dead alloca, returns and does not unwind; LangRef: memory(argmem: write) allows no other effect
declare void @u(ptr captures(none)) memory(argmem: write) nounwind willreturn
define void @src() {
  %a = alloca i32
  call void @u(ptr %a)
  ret void
}
define void @tgt() {
  ret void
}
