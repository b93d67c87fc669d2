; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr9
; wrong-on: 19 22
; right-on: none
; witness: expected 1, obtained 0
; why: the function stores the returned vector packed, and its caller reads it in another way
; confirmed-by: execution

define <10 x i12> @f() {
  ret <10 x i12> <i12 0, i12 0, i12 0, i12 0, i12 0, i12 1, i12 0, i12 0, i12 0, i12 0>
}
