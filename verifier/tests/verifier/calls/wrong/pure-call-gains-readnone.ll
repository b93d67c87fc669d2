; @u may read through %p and any global; LangRef: a read through a readnone argument is undefined behaviour
declare i32 @u(ptr) memory(read) nounwind willreturn
define i32 @src(ptr %p) {
  %r = call i32 @u(ptr %p)
  ret i32 %r
}
define i32 @tgt(ptr %p) {
  %r = call i32 @u(ptr readnone %p) memory(argmem: read)
  ret i32 %r
}
