; report: not searched for
; run: opt -mtriple=x86_64 -mcpu=haswell -passes=slp-vectorizer -slp-threshold=-100
; wrong-on: 22
; right-on: 19
; witness: @a+0 1 0 a:at=0x1000 a:size=16; expected 1, obtained 0
; why: x + 0 beside a product is rewritten as a product, but keeps its constant: x * 0
; confirmed-by: proof

define void @f(ptr %p, i32 %x, i32 %y) {
  %same = add i32 %x, 0
  %square = mul i32 %y, %y
  %p.1 = getelementptr i32, ptr %p, i64 1
  store i32 %square, ptr %p.1, align 4
  store i32 %same, ptr %p, align 4
  ret void
}
