declare ptr @look(ptr) memory(read) nounwind

define ptr @src(ptr %p) {
  %r = call ptr @look(ptr  %p)
  ret ptr %r
}
define ptr @tgt(ptr %p) {
  %r = call ptr @look(ptr captures(none) %p)
  ret ptr %r
}
