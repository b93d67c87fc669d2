; report: not searched for
; run: llc -mtriple=armv8a-none-eabihf -mattr=+neon,+fullfp16
; crashes-on: 22
; right-on: none
; why: the expansion of vector.match leaves a splat of i64 with no pattern
; confirmed-by: execution

define <4 x i1> @f(<4 x i64> %v, <4 x i64> %wanted, <4 x i1> %mask) {
  %r = call <4 x i1> @llvm.experimental.vector.match.v4i64.v4i64(<4 x i64> %v, <4 x i64> %wanted, <4 x i1> %mask)
  ret <4 x i1> %r
}
