; report: no upstream report found
; run: opt -passes=instcombine
; wrong-on: 19 22
; right-on: 16
; witness: expected undef, obtained poison
; why: after a chain of bitcasts, a lane taken from an undef operand becomes a poison lane
; confirmed-by: proof

define <8 x float> @f(float %a0) {
  %v = insertelement <8 x float> undef, float %a0, i64 0
  %v.1 = shufflevector <8 x float> %v, <8 x float> undef, <8 x i32> <i32 13, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0>
  %v.2 = bitcast <8 x float> %v.1 to <8 x i32>
  %v.3 = bitcast <8 x i32> %v.2 to <4 x double>
  %v.4 = bitcast <4 x double> %v.3 to <4 x i64>
  %v.5 = bitcast <4 x i64> %v.4 to <8 x float>
  ret <8 x float> %v.5
}
