; report: not searched for
; run: llc -mtriple=amdgcn-- -mcpu=gfx1100
; crashes-on: 19 22
; right-on: none
; why: a saturating conversion to i128 needs a library, of which there is none
; confirmed-by: execution

define i128 @f(float %x) {
  %r = call i128 @llvm.fptosi.sat.i128.f32(float %x)
  ret i128 %r
}
