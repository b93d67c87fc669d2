; report: not searched for
; run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; wrong-on: 19 22
; right-on: none
; witness: vscale=2; expected 1, obtained 0
; why: the function stores the returned vector packed, and its caller reads it in another way
; confirmed-by: execution

define <10 x i12> @f() {
  ret <10 x i12> <i12 0, i12 0, i12 0, i12 0, i12 0, i12 1, i12 0, i12 0, i12 0, i12 0>
}
