; report: not searched for
; run: opt -mtriple=aarch64 -passes=sroa
; wrong-on: 19 22
; right-on: none
; witness: @a+0 @a+0 a:at=0x1000 a:size=256 a+0=0000pp00; expected 0, obtained poison
; why: a byte of a copied object is cut from an integer that also holds its neighbours, which may be poison
; confirmed-by: proof

define i32 @f(ptr %a0, ptr %v.45) {
  %v = alloca [16 x i64], align 16
  call void @llvm.memcpy.p0.p0.i8(ptr %v, ptr %a0, i8 -128, i1 false)
  %v.2 = load i8, ptr %v, align 2
  store i8 %v.2, ptr %v.45, align 2
  %v.50 = load i32, ptr %v, align 4
  ret i32 %v.50
}
declare void @llvm.memcpy.p0.p0.i8(ptr, ptr, i8, i1)
