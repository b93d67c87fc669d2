; LangRef: the first store may not be atomic
define void @src(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  ret void
}
define void @tgt(ptr initializes((0, 4)) %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  ret void
}
