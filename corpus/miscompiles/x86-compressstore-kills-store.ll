; report: no upstream report found
; run: llc -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; wrong-on: 22
; right-on: none
; witness: @a+1 <0,1> <0,0> <0,0> a:at=0x700001fff7 a:size=9 a+0=fb9866620a00000001; expected 0, obtained 1
; why: a masked store is dropped before a compressing store with the same mask, which writes other bytes
; confirmed-by: execution

define void @f(ptr %a0, <2 x i1> %a1, <2 x i32> %v.1, <2 x i32> %v.2) {
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %v.1, ptr %a0, <2 x i1> %a1)
  call void @llvm.masked.compressstore.v2i32(<2 x i32> %v.2, ptr %a0, <2 x i1> %a1)
  ret void
}

declare void @llvm.masked.compressstore.v2i32(<2 x i32>, ptr, <2 x i1>)
declare void @llvm.masked.store.v2i32.p0(<2 x i32>, ptr, <2 x i1>)
