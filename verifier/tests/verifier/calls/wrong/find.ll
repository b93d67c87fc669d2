declare ptr @find(ptr) memory(read) nounwind willreturn

define ptr @src(ptr %p) {
  %r = call  ptr @find(ptr  %p)
  ret ptr %r
}
define ptr @tgt(ptr %p) {
  %r = call noalias ptr @find(ptr captures(none) %p)
  ret ptr %r
}
