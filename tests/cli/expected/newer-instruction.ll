; expect: unsupported
; why: an instruction that is proposed for LLVM main (#200605) is no syntax error
define i8 @src(i32 %x) {
  %r = bitextract i8, b32 0, i32 %x
  ret i8 %r
}
define i8 @tgt(i32 %x) {
  ret i8 0
}
