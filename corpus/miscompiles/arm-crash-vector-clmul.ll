; report: not searched for
; run: llc -mtriple=armv8a-none-eabihf -mattr=+neon,+fullfp16
; also-run: llc -mtriple=amdgcn-- -mcpu=gfx1100
; crashes-on: 22
; right-on: none
; why: instruction selection dies on a carry-less product of vectors
; confirmed-by: execution

define <2 x i64> @f(<2 x i64> %a, <2 x i64> %b) {
  %r = call <2 x i64> @llvm.clmul.v2i64(<2 x i64> %a, <2 x i64> %b)
  ret <2 x i64> %r
}
