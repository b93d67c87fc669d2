; LangRef: under initializes an early load gives poison, not undefined behaviour, and this one is unused
define void @src(ptr %p) {
  %v = load i32, ptr %p
  store i32 1, ptr %p
  ret void
}
define void @tgt(ptr initializes((0, 4)) %p) {
  %v = load i32, ptr %p
  store i32 1, ptr %p
  ret void
}
