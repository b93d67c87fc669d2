; *%p may be read-only, or read by another thread
define void @src(ptr dereferenceable(1) %p) {
  %v = load i8, ptr %p
  %c = icmp ne i8 %v, 42
  br i1 %c, label %a, label %b
a:
  store i8 42, ptr %p
  br label %b
b:
  ret void
}
define void @tgt(ptr dereferenceable(1) %p) {
  store i8 42, ptr %p
  ret void
}
