; report: not searched for
; run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; crashes-on: 19 22
; right-on: none
; why: get.active.lane.mask of i1 needs a step vector of masks, which has no pattern
; confirmed-by: execution

define <vscale x 2 x i1> @f(i1 %base, i1 %n) {
  %r = call <vscale x 2 x i1> @llvm.get.active.lane.mask.nxv2i1.i1(i1 %base, i1 %n)
  ret <vscale x 2 x i1> %r
}
