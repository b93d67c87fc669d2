; report: not searched for
; run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; crashes-on: 19 22
; right-on: none
; why: a shuffle of i4 lanes with zeros becomes an extension that cannot be promoted
; confirmed-by: execution

define <8 x i4> @f(<8 x i4> %v.4) {
  %v.5 = shufflevector <8 x i4> %v.4, <8 x i4> zeroinitializer, <8 x i32> <i32 0, i32 8, i32 8, i32 8, i32 1, i32 8, i32 8, i32 8>
  ret <8 x i4> %v.5
}
