; the after side of library-declaration-gains-readonly.ll
declare ptr @gets(ptr readonly)
define ptr @f(ptr %p) {
  %r = call ptr @gets(ptr %p)
  ret ptr %r
}
