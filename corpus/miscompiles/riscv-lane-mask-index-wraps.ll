; report: not searched for
; run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; wrong-on: 19 22
; right-on: none
; witness: 0 0x7f vscale=8; expected false, obtained true
; why: the lane numbers of get.active.lane.mask have the type of its operands, and wrap at 256 lanes
; confirmed-by: execution

define <vscale x 64 x i1> @f(i8 %base, i8 %n) vscale_range(8,8) {
  %r = call <vscale x 64 x i1> @llvm.get.active.lane.mask.nxv64i1.i8(i8 %base, i8 %n)
  ret <vscale x 64 x i1> %r
}
