; the flag is in a callee
define float @plain(float %x) {
  %r = fadd float %x, 1.0
  ret float %r
}
define float @fast(float %x) {
  %r = fadd reassoc float %x, 1.0
  ret float %r
}
define float @src(float %x) {
  %r = call float @plain(float %x)
  ret float %r
}
define float @tgt(float %x) {
  %r = call float @fast(float %x)
  ret float %r
}
