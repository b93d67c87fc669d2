; report: not searched for
; run: opt -mtriple=x86_64 -mcpu=haswell -passes=slp-vectorizer -slp-threshold=-100
; wrong-on: 22
; right-on: 19
; witness: @a+0 0 1 0 a:at=0x1000 a:size=16; expected 0, obtained poison
; why: x - 1 beside sums is rewritten as x + -1, and keeps nuw
; confirmed-by: proof

define void @f(ptr %p, i16 %x, i16 %y, i16 %z) {
  %a = add nuw i16 %z, %z
  %b = add nuw i16 %x, %z
  %c = sub nuw i16 %y, 1
  %p.1 = getelementptr i16, ptr %p, i64 1
  %p.2 = getelementptr i16, ptr %p, i64 2
  %p.3 = getelementptr i16, ptr %p, i64 3
  store i16 %a, ptr %p, align 2
  store i16 %b, ptr %p.1, align 2
  store i16 %c, ptr %p.2, align 2
  store i16 %x, ptr %p.3, align 2
  ret void
}
