; report: not searched for
; run: opt -mtriple=x86_64 -mcpu=haswell -passes=slp-vectorizer -slp-threshold=-100
; wrong-on: 22
; right-on: 19
; witness: 0 0; expected undef, obtained poison
; why: the undef lanes of the vector that a chain of inserts starts from become poison
; confirmed-by: proof

define <4 x i16> @f(i16 %x, i16 %y) {
  %both = and i16 %y, %x
  %a = insertelement <4 x i16> <i16 0, i16 undef, i16 undef, i16 undef>, i16 %both, i32 0
  %b = insertelement <4 x i16> %a, i16 %x, i32 1
  %r = insertelement <4 x i16> %b, i16 %both, i32 3
  ret <4 x i16> %r
}
