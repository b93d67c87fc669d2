; report: not searched for
; run: llc -mtriple=armv7a-none-eabihf -mattr=+neon,+vfp4
; crashes-on: 19 22
; right-on: none
; why: a shuffle of i4 lanes with zeros becomes an extension that cannot be promoted
; confirmed-by: execution

define <16 x i4> @f(<16 x i4> %v.4) {
  %v.5 = shufflevector <16 x i4> %v.4, <16 x i4> zeroinitializer, <16 x i32> <i32 0, i32 29, i32 29, i32 29, i32 1, i32 29, i32 29, i32 29, i32 2, i32 29, i32 29, i32 29, i32 3, i32 29, i32 29, i32 29>
  ret <16 x i4> %v.5
}
