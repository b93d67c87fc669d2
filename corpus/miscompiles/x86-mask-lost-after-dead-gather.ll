; report: no upstream report found
; run: llc -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; wrong-on: 22
; right-on: none
; witness: <0,0> @b+1 <@a+7,@a+4> <0,1> a:at=0x700001fff7 a:size=9 a+0=00fcfa7fe1df150150 b:at=0x700011ffed b:size=19 b+0=ec9110fc3e75b3e008cac44e841f8980d88917; expected 0, obtained 16
; why: the mask of a store is never moved to its mask register when a dead gather shares it
; confirmed-by: execution

define void @f(<2 x i8> %a1, ptr %a3, <2 x ptr> %v, <2 x i8> %v.2) {
  %v.3 = trunc <2 x i8> %v.2 to <2 x i1>
  %v.4 = call <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr> %v, <2 x i1> %v.3, <2 x i8> %a1)
  %v.5 = select <2 x i1> <i1 true, i1 true>, <2 x i8> %a1, <2 x i8> %v.4
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %v.5, ptr %a3, <2 x i1> %v.3)
  ret void
}

declare <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr>, <2 x i1>, <2 x i8>)
declare void @llvm.masked.store.v2i8.p0(<2 x i8>, ptr, <2 x i1>)
