; the after side of library-declaration-gains-facts.ll
declare noundef i32 @puts(ptr noundef readonly captures(none)) nofree nounwind
define i32 @f(ptr %p) {
  %r = call i32 @puts(ptr %p)
  ret i32 %r
}
