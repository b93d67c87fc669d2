; report: not searched for
; run: llc -mtriple=amdgcn-- -mcpu=gfx1100
; wrong-on: 19 22
; right-on: none
; witness: 0x8009454f; expected undef bits 0x????????????????, obtained 8138864423958 0x00000766fa1f7416
; why: the two halves of a 24-bit product each read an undef factor for themselves
; confirmed-by: proof

define i64 @f(i32 %x) {
  %r = call i64 @llvm.amdgcn.mul.u24.i64(i32 %x, i32 undef)
  ret i64 %r
}
