; laneproof-finding: 1
; class: crash
; look: commute
; obtained: rewriting never ends: `commute`
; details: rewriting never ends: `commute`
; rules: Name: commute
; rules: %r = add %x, %y
; rules:   =>
; rules: %r = add %y, %x

; fired: commute
; laneproof verify FILE

define i8 @src(i8 %x, i8 %y) {
  %r = add i8 %x, %y
  ret i8 %r
}

define i8 @tgt(i8 %x, i8 %y) {
  %r = add i8 %x, %y
  ret i8 %r
}
