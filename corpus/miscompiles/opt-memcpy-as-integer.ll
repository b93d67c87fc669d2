; report: not searched for
; run: opt -passes=instcombine
; wrong-on: 19 22
; right-on: none
; witness: @a+0 @a+16 a:at=0x1000 a:size=32 a+16=pp000000; expected 0, obtained poison
; why: a short copy becomes a load and a store of an integer, which one poison byte spoils whole
; confirmed-by: proof

define void @f(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 4, i1 false)
  ret void
}
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
