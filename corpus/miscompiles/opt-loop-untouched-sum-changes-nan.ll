; report: not searched for
; run: opt -mtriple=x86_64 -mcpu=skylake-avx512 -passes=loop-vectorize
; wrong-on: 19 22
; right-on: none
; witness: 0x7fc00000 0x00000000; expected qNaN 0x7fc00000, obtained qNaN 0xffc00000
; why: a start value that no round adds to goes through the final reduction, which may change a NaN
; confirmed-by: proof

define float @f(float %start, float %x) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi float [ %start, %entry ], [ %next, %loop ]
  %adds = fcmp ugt float %x, %x
  %added = fadd fast float %sum, %x
  %next = select i1 %adds, float %added, float %sum
  %i.next = add i8 %i, 1
  %more = icmp slt i8 %i.next, 2
  br i1 %more, label %loop, label %exit
exit:
  ret float %next
}
