; report: llvm/llvm-project#219674 is on the same bitcast
; run: llc -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; wrong-on: 22
; right-on: 16 19
; witness: <1>; expected 1, obtained -1
; why: a <1 x i1> argument that is true is zero-extended to -1
; confirmed-by: execution

define i32 @f(<1 x i1> %a0) {
  %v = bitcast <1 x i1> %a0 to i1
  %v.1 = zext i1 %v to i32
  ret i32 %v.1
}
