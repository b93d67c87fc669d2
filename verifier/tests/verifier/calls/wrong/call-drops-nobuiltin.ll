; this @malloc is not the library's
declare ptr @malloc(i64)
define ptr @src() {
  %r = call ptr @malloc(i64 1) nobuiltin
  ret ptr %r
}
define ptr @tgt() {
  %r = call ptr @malloc(i64 1)
  ret ptr %r
}
