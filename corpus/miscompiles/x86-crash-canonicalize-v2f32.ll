; report: none found
; run: llc -mtriple=x86_64-linux-gnu
; crashes-on: 16 19 22
; right-on: none
; why: instruction selection traps on canonicalize of a vector that is widened
; confirmed-by: execution

declare <2 x float> @llvm.canonicalize.v2f32(<2 x float>)
define <2 x float> @f(<2 x float> %v) {
  %r = call <2 x float> @llvm.canonicalize.v2f32(<2 x float> %v)
  ret <2 x float> %r
}
