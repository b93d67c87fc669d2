; report: not searched for
; run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; wrong-on: 22
; right-on: 19
; witness: @a+0 <0,1,0> <0,0,0> vscale=2 a:at=0x700001fffd a:size=3 a+0=05fffe; expected 0, obtained 5
; why: a compressing store of three lanes becomes a plain masked store when it is widened
; confirmed-by: execution

define void @f(ptr %p, <3 x i1> %mask, <3 x i8> %v) {
  call void @llvm.masked.compressstore.v3i8(<3 x i8> %v, ptr %p, <3 x i1> %mask)
  ret void
}
