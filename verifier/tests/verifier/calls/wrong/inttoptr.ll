define ptr @src(i64 %x) {
  %r = inttoptr i64 %x to ptr
  ret ptr %r
}
define ptr @tgt(i64 %x) {
  %r = getelementptr i8, ptr null, i64 %x
  ret ptr %r
}
