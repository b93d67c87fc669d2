; the object is gone when the caller gets the pointer
define ptr @src() {
  %a = alloca i32
  ret ptr %a
}
define dereferenceable(4) ptr @tgt() {
  %a = alloca i32
  ret ptr %a
}
