; LangRef: the copy belongs to the caller, so a function that only reads may not write it
define void @src(ptr byval(i8) %p) {
  store i8 3, ptr %p
  ret void
}
define void @tgt(ptr byval(i8) %p) memory(read) {
  store i8 3, ptr %p
  ret void
}
