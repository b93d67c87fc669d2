; report: not searched for
; run: opt -passes=infer-alignment
; wrong-on: 22
; right-on: none
; witness: @a+0 <0,0> <0x00000000,0x00000000> a:at=0x7a92c7df00c00804 a:size=16; expected no undefined behaviour, obtained the access is misaligned
; why: a later access takes the alignment of a masked one, which promises nothing when its mask is all off
; confirmed-by: proof

define <2 x float> @f(ptr %p, <2 x i1> %mask, <2 x float> %v) {
  call void @llvm.masked.store.v2f32.p0(<2 x float> %v, ptr align 8 %p, <2 x i1> %mask)
  %r = load <2 x float>, ptr %p, align 1
  ret <2 x float> %r
}
