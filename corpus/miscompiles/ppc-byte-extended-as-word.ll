; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; wrong-on: 22
; right-on: 19
; witness: <0,0,0,0,0,0,0,1>; expected -128 0xffffffffffffff80, obtained 128 0x0000000000000080
; why: a splat of a byte that is sign-extended from part of a lane extends the whole lane
; confirmed-by: execution

define <2 x i64> @f(<8 x i1> %mask) {
  %bits = bitcast <8 x i1> %mask to i8
  %wide = sext i8 %bits to i64
  %one = insertelement <2 x i64> poison, i64 %wide, i32 0
  %r = shufflevector <2 x i64> %one, <2 x i64> poison, <2 x i32> zeroinitializer
  ret <2 x i64> %r
}
