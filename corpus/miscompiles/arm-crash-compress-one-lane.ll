; report: not searched for
; run: llc -mtriple=armv8a-none-eabihf -mattr=+neon,+fullfp16
; also-run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; crashes-on: 19 22
; right-on: none
; why: the type legalizer cannot scalarize the mask of a compress
; confirmed-by: execution

define <1 x i64> @f(<1 x i64> %v, <1 x i1> %mask, <1 x i64> %rest) {
  %r = call <1 x i64> @llvm.experimental.vector.compress.v1i64(<1 x i64> %v, <1 x i1> %mask, <1 x i64> %rest)
  ret <1 x i64> %r
}
