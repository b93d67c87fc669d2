define void @src(ptr %p)  {
  store volatile i32 1, ptr %p
  ret void
}
define void @tgt(ptr %p) willreturn {
  store volatile i32 1, ptr %p
  ret void
}
