; report: not searched for
; run: llc -mtriple=aarch64-linux-gnu
; wrong-on: 19 22
; right-on: none
; witness: @a+0 a:at=0x700001ffe0 a:size=31 a+0=fafcfa7fe1df150150804901029ee507c1467da97fffb3e008cac44e841f89; expected -423 0xe59, obtained -1664 0x980
; why: a load of packed 12-bit lanes is widened into one load for each lane, a byte apart
; confirmed-by: execution

define i12 @f(ptr %p) {
  %v = load <10 x i12>, ptr %p
  %r = extractelement <10 x i12> %v, i32 9
  ret i12 %r
}
