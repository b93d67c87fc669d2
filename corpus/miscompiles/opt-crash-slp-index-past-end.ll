; report: not searched for
; run: opt -mtriple=x86_64 -mcpu=haswell -passes=slp-vectorizer -slp-threshold=-100
; crashes-on: 22
; right-on: 19
; why: the index of an extract that is out of range is copied into a shuffle mask
; confirmed-by: execution

define <6 x i8> @f(<4 x i8> %a, <4 x i8> %b, <16 x i8> %c, i8 %x) {
  %a.0 = extractelement <4 x i8> %a, i64 0
  %r.2 = insertelement <6 x i8> zeroinitializer, i8 %a.0, i64 2
  %past = extractelement <16 x i8> %c, i64 16
  %or = or i8 %past, %x
  %r.3 = insertelement <6 x i8> %r.2, i8 %or, i64 3
  %b.0 = extractelement <4 x i8> %b, i64 0
  %r.4 = insertelement <6 x i8> %r.3, i8 %b.0, i64 4
  %again = extractelement <4 x i8> %b, i64 0
  %r = insertelement <6 x i8> %r.4, i8 %again, i64 0
  ret <6 x i8> %r
}
