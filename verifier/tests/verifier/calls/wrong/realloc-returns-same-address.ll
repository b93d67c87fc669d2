; realloc may give the address of %p again; LangRef: a noalias result is about provenance, and icmp compares addresses
declare noalias ptr @realloc(ptr, i64)
define i1 @src(ptr %p) {
  store i8 0, ptr %p
  %q = call ptr @realloc(ptr %p, i64 8)
  store i8 1, ptr %q
  %c = icmp eq ptr %p, %q
  ret i1 %c
}
define i1 @tgt(ptr %p) {
  store i8 0, ptr %p
  %q = call ptr @realloc(ptr %p, i64 8)
  store i8 1, ptr %q
  ret i1 false
}
