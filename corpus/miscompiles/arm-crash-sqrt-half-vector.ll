; report: not searched for
; run: llc -mtriple=armv8a-none-eabihf -mattr=+neon,+fullfp16
; crashes-on: 19 22
; right-on: none
; why: no pattern selects the root of a half vector
; confirmed-by: execution

define <8 x half> @f(<8 x half> %v) {
  %r = call <8 x half> @llvm.sqrt.v8f16(<8 x half> %v)
  ret <8 x half> %r
}
