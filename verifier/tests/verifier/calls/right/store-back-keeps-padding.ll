; LangRef: what a store does to the bits past its type is unspecified, so it may leave them
define void @src(ptr %p) {
  %v = load i20, ptr %p
  store i20 %v, ptr %p
  ret void
}
define void @tgt(ptr %p) {
  ret void
}
