; expect: unsupported: the triple `lanai`
; why: lanai is big-endian; a triple whose layout we do not know must not be guessed
target triple = "lanai"
define i8 @src(i16 %x) {
  %v = bitcast i16 %x to <2 x i8>
  %e = extractelement <2 x i8> %v, i32 0
  ret i8 %e
}
define i8 @tgt(i16 %x) {
  %r = trunc i16 %x to i8
  ret i8 %r
}
