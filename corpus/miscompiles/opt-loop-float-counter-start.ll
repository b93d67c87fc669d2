; report: not searched for
; run: opt -mtriple=x86_64 -mcpu=haswell -passes=loop-vectorize
; wrong-on: 19 22
; right-on: none
; witness: @a+0 0x80000000 a:at=0x1000 a:size=32; expected -128 0x80, obtained 0
; why: the first value of a float counter becomes start + 0 * step, which loses the sign of -0.0 with no nsz
; confirmed-by: proof

define void @f(ptr %p, float %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %x = phi float [ %start, %entry ], [ %x.next, %loop ]
  %at = getelementptr float, ptr %p, i64 %i
  store float %x, ptr %at, align 4
  %x.next = fadd reassoc float %x, 1.0
  %i.next = add i64 %i, 1
  %more = icmp ult i64 %i.next, 8
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
