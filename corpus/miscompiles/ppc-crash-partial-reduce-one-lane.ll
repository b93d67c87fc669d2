; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; also-run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; also-run: llc -mtriple=armv8a-none-eabihf -mattr=+neon,+fullfp16
; also-run: llc -mtriple=amdgcn-- -mcpu=gfx1100
; crashes-on: 22
; right-on: none
; why: the type legalizer cannot scalarize a partial reduction
; confirmed-by: execution

define <1 x i65> @f(<1 x i65> %a, <1 x i65> %b) {
  %r = call <1 x i65> @llvm.vector.partial.reduce.add.v1i65.v1i65(<1 x i65> %a, <1 x i65> %b)
  ret <1 x i65> %r
}
