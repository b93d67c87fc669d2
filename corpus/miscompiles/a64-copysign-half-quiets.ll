; report: no upstream report found
; run: llc -mtriple=aarch64-linux-gnu
; wrong-on: 16 19 22
; right-on: none
; witness: 0xfc01 0x0000; expected sNaN 0x7c01, obtained qNaN 0x7e01
; why: copysign, a bit operation, goes through float, which quiets a signalling NaN
; confirmed-by: execution

declare half @llvm.copysign.f16(half, half)
define half @f(half %x, half %y) {
  %r = call half @llvm.copysign.f16(half %x, half %y)
  ret half %r
}
