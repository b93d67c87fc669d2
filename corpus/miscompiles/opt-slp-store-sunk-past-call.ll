; report: not searched for
; run: opt -mtriple=x86_64 -mcpu=haswell -passes=slp-vectorizer
; wrong-on: 19 22
; right-on: none
; witness: @a+0 @b+0 a:at=0x1000 a:size=16 b:at=0x2000 b:size=16 b+0=00000000000000ff; expected -1, obtained 0
; why: a store to noalias memory is joined with one after a call, and so is lost if the call unwinds
; confirmed-by: proof

define void @f(ptr noalias %to, ptr noalias %from) {
  %a = load i64, ptr %from, align 8
  %from.1 = getelementptr i64, ptr %from, i64 1
  %b = load i64, ptr %from.1, align 8
  store i64 %a, ptr %to, align 8
  call void @may_unwind()
  %to.1 = getelementptr i64, ptr %to, i64 1
  store i64 %b, ptr %to.1, align 8
  ret void
}
declare void @may_unwind()
