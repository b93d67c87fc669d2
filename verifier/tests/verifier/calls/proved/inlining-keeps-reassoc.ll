; the flag was in the callee
define float @fast(float %x) {
  %r = fadd reassoc float %x, 1.0
  ret float %r
}
define float @src(float %x) {
  %r = call float @fast(float %x)
  ret float %r
}
define float @tgt(float %x) {
  %r = fadd reassoc float %x, 1.0
  ret float %r
}
