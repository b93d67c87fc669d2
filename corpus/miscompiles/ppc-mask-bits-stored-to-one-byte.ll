; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; wrong-on: 19 22
; right-on: none
; witness: <0,0,0,0,1,1,0,0,0,1,0,0,1,0,1,0>; expected 21040 0x5230, obtained 0
; why: a mask that is bitcast and put into a vector goes through the stack, with each bit stored over the last
; confirmed-by: execution

define <16 x i16> @f(<16 x i1> %mask) {
  %bits = bitcast <16 x i1> %mask to i16
  %r = insertelement <16 x i16> poison, i16 %bits, i32 0
  ret <16 x i16> %r
}
