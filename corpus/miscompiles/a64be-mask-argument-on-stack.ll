; report: not searched for
; run: llc -mtriple=aarch64_be-linux-gnu
; wrong-on: 19 22
; right-on: none
; witness: zeroinitializer <0,0,0,0,0,0,0,0>; expected false, obtained true
; why: a caller puts a mask on the stack with a byte for each lane, and the function reads it with a bit for each
; confirmed-by: execution

define <8 x i1> @f([8 x float] %fill, <8 x i1> %mask) {
  ret <8 x i1> %mask
}
