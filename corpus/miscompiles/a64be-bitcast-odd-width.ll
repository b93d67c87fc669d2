; report: no upstream report found
; run: llc -mtriple=aarch64_be-linux-gnu
; wrong-on: 16 19 22
; right-on: none
; witness: 2; expected true, obtained false
; why: an integer that is no whole bytes is bitcast to a vector as if its padding were at the other end
; confirmed-by: execution

define <3 x i1> @f(i3 %x) {
  %r = bitcast i3 %x to <3 x i1>
  ret <3 x i1> %r
}
