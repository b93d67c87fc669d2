; report: not searched for
; run: opt -passes=instcombine
; wrong-on: 19 22
; right-on: none
; witness: 0x0400 0x774d; expected 0.00011140108 0x074d, obtained 0.0 0x0000
; why: x * (x * y) becomes (x * x) * y, though the inner product has no reassoc
; confirmed-by: proof

define half @f(half %x, half %y) {
  %inner = fmul half %x, %y
  %r = fmul reassoc half %x, %inner
  ret half %r
}
