; the after side of library-declaration-gains-memory.ll
declare i32 @puts(ptr) memory(argmem: read)
define i32 @f(ptr %p) {
  %r = call i32 @puts(ptr %p)
  ret i32 %r
}
