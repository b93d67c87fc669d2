; expect: unknown: the after side adds `noalias`
; why: a noalias result cannot be the argument
define ptr @src(ptr %p) {
  ret ptr %p
}
define noalias ptr @tgt(ptr %p) {
  ret ptr %p
}
