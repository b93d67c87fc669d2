; report: not searched for
; run: opt -mtriple=x86_64 -mcpu=haswell -passes=loop-vectorize
; wrong-on: 22
; right-on: 19
; witness: undef; expected undef bits 0x????????, obtained 7 or -2147483648 0x80000000 or -1, such as -2147483648 0x80000000
; why: the maximum over lanes is read twice, so its value for no match can come out as the index
; confirmed-by: proof

define i32 @f(i32 %x) {
entry:
  br label %step
step:
  %i = phi i32 [ 0, %entry ], [ %next, %step ]
  %old = phi i32 [ -1, %entry ], [ %new, %step ]
  %hit = icmp sgt i32 %x, 0
  %new = select i1 %hit, i32 %i, i32 %old
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 8
  br i1 %more, label %step, label %done
done:
  ret i32 %new
}
