; report: not searched for
; run: llc -mtriple=x86_64-linux-gnu -mcpu=haswell
; wrong-on: 16 19 22
; right-on: none
; witness: <0,0,0,0,0,0,0,0xea,0>; expected -1536 0xa00, obtained 0
; why: a bitcast to lanes that are no whole bytes gives the wrong bits
; confirmed-by: execution

define <6 x i12> @f(<9 x i8> %v) {
  %r = bitcast <9 x i8> %v to <6 x i12>
  ret <6 x i12> %r
}
