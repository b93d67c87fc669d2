; fread writes its buffer; LangRef: a write through a readonly argument is undefined behaviour
declare i64 @fread(ptr, i64, i64, ptr)
define void @src(ptr %p, ptr %f) {
  %v = call i64 @fread(ptr %p, i64 1, i64 1, ptr %f)
  ret void
}
define void @tgt(ptr %p, ptr %f) {
  %v = call i64 @fread(ptr readonly %p, i64 1, i64 1, ptr %f)
  ret void
}
