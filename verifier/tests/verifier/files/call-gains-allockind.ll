; expect: unsupported: the attribute allocsize(0) on a call whose callee lacks it
; nothing says that @u allocates one zeroed byte; LangRef: allocsize and allockind are promises about the call
declare ptr @u(i64)
define ptr @src() {
  %r = call ptr @u(i64 1)
  ret ptr %r
}
define ptr @tgt() {
  %r = call ptr @u(i64 1) allocsize(0) allockind("alloc,zeroed")
  ret ptr %r
}
