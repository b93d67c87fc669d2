; the store now reaches the caller's object; LangRef: byval makes a hidden copy
define void @src(ptr byval(i32) %x) {
  store i32 1, ptr %x
  ret void
}
define void @tgt(ptr %x) {
  store i32 1, ptr %x
  ret void
}
