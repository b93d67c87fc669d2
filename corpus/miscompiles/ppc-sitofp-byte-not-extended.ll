; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; wrong-on: 19 22
; right-on: none
; witness: <0,0,0,0,0,0,0,0xea>; expected -22.0 0xcd80, obtained 234.0 0x5b50
; why: a byte is taken from a vector and then sign-extended as if it were a halfword
; confirmed-by: execution

define <8 x half> @f(<8 x i8> %v) {
  %r = sitofp <8 x i8> %v to <8 x half>
  ret <8 x half> %r
}
