; expect: refuted: value
; why: x / z gains arcp
define float @src(i1 noundef %c, float noundef %x, float noundef %y, float noundef %z) {
  %a = fdiv arcp float %x, %y
  %b = fdiv float %x, %z
  %r = select i1 %c, float %a, float %b
  ret float %r
}
define float @tgt(i1 noundef %c, float noundef %x, float noundef %y, float noundef %z) {
  %s = select i1 %c, float %y, float %z
  %r = fdiv arcp float %x, %s
  ret float %r
}
