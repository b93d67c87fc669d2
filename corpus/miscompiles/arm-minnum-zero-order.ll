; report: not searched for
; run: llc -mtriple=armv7a-none-eabihf -mattr=+neon,+vfp4
; wrong-on: 22
; right-on: 19
; witness: 0x8000 0x0000; expected -0.0 0x8000, obtained 0.0 0x0000
; why: minnum with nnan becomes compare and move, which does not order the zeros (the contested point minnum-zeros)
; confirmed-by: execution

define half @f(half %a0, half %v) {
  %v.1 = call nnan half @llvm.minnum.f16(half %a0, half %v)
  ret half %v.1
}
declare half @llvm.minnum.f16(half, half)
