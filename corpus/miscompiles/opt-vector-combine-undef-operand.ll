; report: no upstream report found
; run: opt -passes=vector-combine -mtriple=x86_64-linux-gnu -mcpu=haswell
; wrong-on: 22
; right-on: 16 19
; witness: expected undef, obtained poison
; why: the shuffle is moved above the cast, and its undef operand becomes poison
; confirmed-by: proof

define <8 x i16> @f(<2 x i8> %v) {
  %wide = zext <2 x i8> %v to <2 x i16>
  %r = shufflevector <2 x i16> %wide, <2 x i16> undef, <8 x i32> <i32 3, i32 0, i32 0, i32 1, i32 2, i32 1, i32 1, i32 3>
  ret <8 x i16> %r
}
