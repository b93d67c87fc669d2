; report: not searched for
; run: opt -mtriple=aarch64 -passes=gvn
; wrong-on: 22
; right-on: none
; witness: @a+16 @a+0 a:at=0x1000 a:size=32 a+0=00pp0000; expected 0, obtained poison
; why: a byte is cut from an earlier, wider load, which a poison neighbour spoils
; confirmed-by: proof

define i8 @f(ptr noalias writeonly captures(none) %a1, ptr %v) {
  %v.5 = load i32, ptr %v, align 4
  store i32 %v.5, ptr %a1, align 4
  %v.29 = load i8, ptr %v, align 1
  ret i8 %v.29
}
