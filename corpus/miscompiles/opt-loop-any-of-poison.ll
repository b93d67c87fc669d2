; report: not searched for
; run: opt -mtriple=x86_64 -mcpu=haswell -passes=loop-vectorize
; wrong-on: 19 22
; right-on: none
; witness: @a+0 a:at=0x1000 a:size=64 a+0=0000000000000000000000000000000000000000pp0000000000000000000062; expected 7, obtained 0
; why: whether any round meets a condition becomes an or of lanes, in which an earlier poison hides a later true
; confirmed-by: proof

define i32 @f(ptr %p) {
entry:
  br label %step
step:
  %i = phi i32 [ 0, %entry ], [ %next, %step ]
  %old = phi i32 [ 0, %entry ], [ %new, %step ]
  %at = getelementptr i32, ptr %p, i32 %i
  %x = load i32, ptr %at, align 4
  %hit = icmp sgt i32 %x, 0
  %new = select i1 %hit, i32 7, i32 %old
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 8
  br i1 %more, label %step, label %done
done:
  ret i32 %new
}
