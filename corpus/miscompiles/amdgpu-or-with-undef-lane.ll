; report: no upstream report found
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; wrong-on: 22
; right-on: 16 19
; witness: <1,0,0> <0,0,0>; expected true, obtained false
; why: a lane that is true or undef becomes undef
; confirmed-by: reading

define <3 x i1> @f(<3 x i1> %a0, <3 x i1> %c) {
  %v = shufflevector <3 x i1> %a0, <3 x i1> <i1 undef, i1 false, i1 false>, <3 x i32> <i32 0, i32 3, i32 1>
  %v.1 = shufflevector <3 x i1> %a0, <3 x i1> %c, <3 x i32> <i32 poison, i32 0, i32 0>
  %v.2 = or <3 x i1> %v, %v.1
  ret <3 x i1> %v.2
}
