; report: not searched for
; run: llc -mtriple=amdgcn-- -mcpu=gfx1100
; wrong-on: 19 22
; right-on: none
; witness: 1 0xffffffff 0; expected 16777215 0x0000000000ffffff, obtained 4294967295 0x00000000ffffffff
; why: a 24-bit product and a sum become v_mad_u64_u32, which multiplies all 32 bits
; confirmed-by: proof

define i64 @f(i32 %x, i32 %y, i64 %z) {
  %product = call i64 @llvm.amdgcn.mul.u24.i64(i32 %x, i32 %y)
  %r = add i64 %z, %product
  ret i64 %r
}
