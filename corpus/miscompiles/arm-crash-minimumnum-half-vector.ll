; report: not searched for
; run: llc -mtriple=armv8a-none-eabihf -mattr=+neon,+fullfp16
; crashes-on: 22
; right-on: none
; why: the pass that expands pseudo instructions never ends on minimumnum of a half vector
; confirmed-by: execution

define <4 x half> @f(<4 x half> %a, <4 x half> %b) {
  %r = call <4 x half> @llvm.minimumnum.v4f16(<4 x half> %a, <4 x half> %b)
  ret <4 x half> %r
}
