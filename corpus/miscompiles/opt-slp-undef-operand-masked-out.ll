; report: not searched for
; run: opt -mtriple=x86_64 -mcpu=haswell -passes=slp-vectorizer -slp-threshold=-100
; wrong-on: 19 22
; right-on: none
; witness: 0 <0,0,0,0> <0,0,0,0>; expected undef, obtained poison
; why: an undef operand beside a vectorized one becomes a poison lane of a shuffle mask
; confirmed-by: proof

define <4 x i16> @f(i16 %x, <4 x i16> %u, <4 x i16> %v) {
  %a = mul i16 %x, %x
  %u.0 = insertelement <4 x i16> %u, i16 %a, i32 0
  %b = mul i16 %x, %x
  %u.3 = insertelement <4 x i16> %u.0, i16 %b, i32 3
  %first = extractelement <4 x i16> %u.3, i32 0
  %sum = add i16 %first, %b
  %v.0 = insertelement <4 x i16> %v, i16 %sum, i32 0
  %any = add i16 %first, undef
  %r = insertelement <4 x i16> %v.0, i16 %any, i32 2
  ret <4 x i16> %r
}
