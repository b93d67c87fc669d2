; report: no upstream report found
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; crashes-on: 22
; right-on: none
; why: instruction selection never ends on trunc and zext of one lane
; confirmed-by: execution

define <1 x i32> @f(<1 x i32> %a0) {
  %v = trunc <1 x i32> %a0 to <1 x i8>
  %v.1 = zext <1 x i8> %v to <1 x i32>
  ret <1 x i32> %v.1
}
