; report: llvm/llvm-project#161013 is on the same legalization
; run: llc -mtriple=aarch64-linux-gnu
; crashes-on: 16 19 22
; right-on: none
; why: a shuffle of i4 lanes with zeros becomes an extension that cannot be promoted
; confirmed-by: execution

define <16 x i4> @f(<16 x i4> %a0) {
  %v = shufflevector <16 x i4> %a0, <16 x i4> zeroinitializer, <16 x i32> <i32 0, i32 28, i32 28, i32 28, i32 28, i32 28, i32 28, i32 28, i32 1, i32 28, i32 28, i32 28, i32 28, i32 28, i32 28, i32 28>
  ret <16 x i4> %v
}
