; gets writes its buffer
declare ptr @gets(ptr)
define ptr @f(ptr %p) {
  %r = call ptr @gets(ptr %p)
  ret ptr %r
}
