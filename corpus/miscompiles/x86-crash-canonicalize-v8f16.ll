; report: none found
; run: llc -mtriple=x86_64-linux-gnu -mcpu=haswell
; crashes-on: 16 19 22
; right-on: none
; why: no pattern selects canonicalize of a half vector
; confirmed-by: execution

declare <8 x half> @llvm.canonicalize.v8f16(<8 x half>)
define <8 x half> @f(<8 x half> %v) {
  %r = call <8 x half> @llvm.canonicalize.v8f16(<8 x half> %v)
  ret <8 x half> %r
}
