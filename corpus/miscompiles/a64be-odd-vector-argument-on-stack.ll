; report: not searched for
; run: llc -mtriple=aarch64_be-linux-gnu
; wrong-on: 19 22
; right-on: none
; witness: <0x0000,0x0000,0x0000,0x0000,0x0000,0x0000,0x0000,0x0000,0x0000> <0x0000,0x5eea,0x0000>; expected 442.5 0x5eea, obtained 0.0 0x0000
; why: a <3 x half> argument on the stack is read with its lanes out of place
; confirmed-by: execution

define <3 x half> @f(<9 x half> %a2, <3 x half> %a3) {
  %v = extractelement <9 x half> %a2, i32 0
  %v.10 = insertelement <3 x half> %a3, half %v, i32 0
  ret <3 x half> %v.10
}
