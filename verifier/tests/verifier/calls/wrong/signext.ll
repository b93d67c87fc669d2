declare void @c(i8)
define void @src(i8 %x) {
  call void @c(i8 signext %x)
  ret void
}
define void @tgt(i8 %x) {
  call void @c(i8 zeroext %x)
  ret void
}
