; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; also-run: llc -mtriple=armv8a-none-eabihf -mattr=+neon,+fullfp16
; also-run: llc -mtriple=amdgcn-- -mcpu=gfx1100
; crashes-on: 22
; right-on: none
; why: the type legalizer cannot split the mask of extract.last.active
; confirmed-by: execution

define i8 @f(<32 x i8> %v, <32 x i1> %mask, i8 %none) {
  %r = call i8 @llvm.experimental.vector.extract.last.active.v32i8(<32 x i8> %v, <32 x i1> %mask, i8 %none)
  ret i8 %r
}
