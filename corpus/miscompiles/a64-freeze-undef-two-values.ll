; report: llvm/llvm-project#58321
; run: llc -mtriple=aarch64-linux-gnu
; wrong-on: 16 19 22
; right-on: none
; witness: expected true, obtained false
; why: the two uses of one frozen undef see different values
; confirmed-by: execution

define <32 x i1> @f(<32 x i1> noundef %a0, <32 x i1> %a1) {
  %v = shufflevector <32 x i1> %a0, <32 x i1> undef, <32 x i32> <i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62, i32 62>
  %v.1 = freeze <32 x i1> %v
  %v.2 = icmp ult <32 x i1> %v.1, %a1
  %v.3 = select <32 x i1> %v.2, <32 x i1> <i1 false, i1 true, i1 false, i1 true, i1 false, i1 true, i1 false, i1 true, i1 false, i1 true, i1 false, i1 true, i1 false, i1 true, i1 false, i1 true, i1 false, i1 true, i1 false, i1 true, i1 false, i1 true, i1 false, i1 true, i1 false, i1 true, i1 false, i1 true, i1 false, i1 true, i1 false, i1 true>, <32 x i1> %v.1
  ret <32 x i1> %v.3
}
