; report: not searched for
; run: llc -mtriple=armv8a-none-eabihf -mattr=+neon,+fullfp16
; wrong-on: 19 22
; right-on: none
; witness: <0x00000000,0x5ab5026e,0x00000000,0x00000000,0x00000000>; expected 0, obtained 16383 0x03fff
; why: a lane that is out of range is taken to have no upper bits, and spoils the lane that is packed beside it
; confirmed-by: execution

define <5 x i17> @f(<5 x float> %v) {
  %r = fptoui <5 x float> %v to <5 x i17>
  ret <5 x i17> %r
}
