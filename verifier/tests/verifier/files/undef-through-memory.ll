; Bytes that two stores or copies wrote are two uses, even of one undef.

; expect: refuted
define i16 @src_stored_again(i8 %x) {
  %z = zext i8 %x to i16
  %r = mul i16 %z, 257
  ret i16 %r
}
define i16 @tgt_stored_again(i8 %x) {
  %p = alloca i16
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %x, ptr %p
  %a = load i8, ptr %p
  store i8 %a, ptr %q
  %b = load i8, ptr %q
  %r = load i16, ptr %p
  ret i16 %r
}

define i16 @src_copied(i8 %x) {
  %z = zext i8 %x to i16
  %r = mul i16 %z, 257
  ret i16 %r
}
define i16 @tgt_copied(i8 %x) {
  %p = alloca i16
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %x, ptr %p
  %a = load i8, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 1, i1 false)
  %r = load i16, ptr %p
  ret i16 %r
}

define void @src_left_in_a_copy(i8 %x, ptr %p) {
  %z = zext i8 %x to i16
  %r = mul i16 %z, 257
  store i16 %r, ptr %p, align 1
  ret void
}
define void @tgt_left_in_a_copy(i8 %x, ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %x, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 1, i1 false)
  ret void
}

; expect: proved
define i8 @src_forwarded(i8 %x, ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %x, ptr %p
  %a = load i8, ptr %p
  store i8 %a, ptr %q
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_forwarded(i8 %x, ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %x, ptr %p
  store i8 %x, ptr %q
  ret i8 %x
}

define void @src_copy_forwarded(i8 %x, ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %x, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 1, i1 false)
  ret void
}
define void @tgt_copy_forwarded(i8 %x, ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %x, ptr %p
  store i8 %x, ptr %q
  ret void
}
