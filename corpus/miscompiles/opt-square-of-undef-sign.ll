; report: not searched for
; run: opt -passes=early-cse
; wrong-on: 19 22
; right-on: none
; witness: x is 0x00800000 or 0xa46143c3 at each use; expected no -0.0, obtained -0.0
; why: x * x is taken never to be -0.0, so adding 0.0 is dropped, though two uses of undef may differ in sign
; confirmed-by: proof

define float @f(float %x) {
  %square = fmul float %x, %x
  %r = fadd float %square, 0.0
  ret float %r
}
