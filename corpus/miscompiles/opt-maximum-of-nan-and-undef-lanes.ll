; report: not searched for
; run: opt -passes=early-cse
; wrong-on: 22
; right-on: 19
; witness: <0x0000,0x7e00>; expected any quiet NaN, obtained undef, such as 5.3085938 0x454f
; why: maximum with a constant of NaN and undef lanes becomes that constant, though the other operand may be a NaN
; confirmed-by: proof

define <2 x half> @f(<2 x half> %v) {
  %r = call <2 x half> @llvm.maximum.v2f16(<2 x half> %v, <2 x half> <half 0xHFE00, half undef>)
  ret <2 x half> %r
}
