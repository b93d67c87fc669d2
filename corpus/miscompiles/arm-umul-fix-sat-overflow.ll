; report: not searched for
; run: llc -mtriple=armv8a-none-eabihf -mattr=+neon,+fullfp16
; wrong-on: 19 22
; right-on: none
; witness: 33 0xffffffffffffffff; expected 70866960383 0x000000107fffffff or 70866960384 0x0000001080000000, obtained -1
; why: when a product is split in halves and the scale is above their width, overflow is read from the wrong quarter
; confirmed-by: execution

define i64 @f(i64 %x, i64 %y) {
  %r = call i64 @llvm.umul.fix.sat.i64(i64 %x, i64 %y, i32 33)
  ret i64 %r
}
