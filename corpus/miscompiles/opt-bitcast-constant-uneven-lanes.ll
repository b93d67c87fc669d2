; report: llvm/llvm-project#179640
; run: opt -passes=instcombine
; wrong-on: 16 19 22
; right-on: none
; witness: expected 65536 0x000000010000, obtained 0
; why: the mask is moved past the bitcast, and folded wrongly where neither lane size divides the other
; confirmed-by: proof

define <2 x i48> @f(<3 x i32> %v) {
  %kept = and <3 x i32> %v, <i32 -1, i32 0, i32 -1>
  %r = bitcast <3 x i32> %kept to <2 x i48>
  ret <2 x i48> %r
}
