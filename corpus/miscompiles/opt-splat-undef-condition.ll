; report: llvm/llvm-project#113867
; run: opt -passes=instcombine
; wrong-on: 16 19 22
; right-on: none
; witness: expected 0 or 1, obtained 0 or 1, such as 1
; why: one condition becomes a splat, whose lanes may each see another value of undef
; confirmed-by: proof

define <2 x i8> @f(<1 x i1> %c, <2 x i8> %a, <2 x i8> %b) {
  %bit = bitcast <1 x i1> %c to i1
  %r = select i1 %bit, <2 x i8> %a, <2 x i8> %b
  ret <2 x i8> %r
}
