; report: not searched for
; run: llc -mtriple=aarch64_be-linux-gnu
; wrong-on: 19 22
; right-on: none
; witness: <0,0,0,0> <0,0,0,0> <0,0,0,36>; expected 36, obtained 0
; why: a chain of inserts from three vectors becomes a tbl, which takes the bytes of their lanes from the wrong places
; confirmed-by: execution

define <8 x i8> @f(<4 x i8> %a2, <4 x i8> %v.11, <4 x i8> %v.7) {
  %v.12 = extractelement <4 x i8> %v.7, i32 3
  %v.13 = insertelement <4 x i8> %v.11, i8 %v.12, i32 0
  %v.18 = extractelement <4 x i8> %a2, i32 0
  %v.19 = insertelement <8 x i8> <i8 poison, i8 0, i8 0, i8 poison, i8 poison, i8 0, i8 poison, i8 poison>, i8 %v.18, i32 1
  %v.20 = extractelement <4 x i8> %v.13, i32 2
  %v.21 = insertelement <8 x i8> %v.19, i8 %v.20, i32 2
  %v.26 = extractelement <4 x i8> %v.13, i32 0
  %v.27 = insertelement <8 x i8> %v.21, i8 %v.26, i32 5
  ret <8 x i8> %v.27
}
