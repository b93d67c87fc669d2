; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; also-run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; also-run: llc -mtriple=armv8a-none-eabihf -mattr=+neon,+fullfp16
; also-run: llc -mtriple=amdgcn-- -mcpu=gfx1100
; crashes-on: 22
; right-on: none
; why: the type legalizer cannot widen a partial reduction
; confirmed-by: execution

define <3 x i8> @f(<3 x i8> %a, <3 x i8> %b) {
  %r = call <3 x i8> @llvm.vector.partial.reduce.add.v3i8.v3i8(<3 x i8> %a, <3 x i8> %b)
  ret <3 x i8> %r
}
