; report: no upstream report found
; run: llc -mtriple=x86_64-linux-gnu
; wrong-on: 16 19 22
; right-on: none
; witness: <0,0,0,0,0,0,0,0,0,0xfff>; expected -1, obtained 0
; why: the function stores the returned vector packed, and its caller reads it with whole bytes to a lane
; confirmed-by: execution

define <10 x i12> @f(<10 x i12> %v) {
  ret <10 x i12> %v
}
