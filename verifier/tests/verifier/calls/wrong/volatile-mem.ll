define void @src(ptr %p)  {
  store volatile i32 1, ptr %p
  ret void
}
define void @tgt(ptr %p) memory(inaccessiblemem: readwrite) {
  store volatile i32 1, ptr %p
  ret void
}
