; report: no upstream report found
; run: llc -mtriple=aarch64_be-linux-gnu
; wrong-on: 16 19 22
; right-on: none
; witness: <0x7f>; expected 127 0x007f, obtained 32512 0x7f00
; why: zext of <1 x i8> puts the byte at the wrong end
; confirmed-by: execution

define <1 x i16> @f(<1 x i8> %v) {
  %v.1 = zext <1 x i8> %v to <1 x i16>
  ret <1 x i16> %v.1
}
