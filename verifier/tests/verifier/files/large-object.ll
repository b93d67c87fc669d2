; expect: refuted: value
; why: an object of 1 GiB is legal with 32-bit pointers
target datalayout = "e-p:32:32"
define i8 @src(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i32 1073741824
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt(ptr %p) {
  ret i8 42
}
