; report: not searched for
; run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; wrong-on: 19 22
; right-on: none
; witness: <0,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0> <0,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0> vscale=2; expected true, obtained false
; why: a lane whose condition is undef comes from neither arm
; confirmed-by: execution

define <16 x i1> @f(<16 x i1> %v.2, <16 x i1> %c) {
  %v.3 = select <16 x i1> <i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 undef, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 true>, <16 x i1> %v.2, <16 x i1> %c
  ret <16 x i1> %v.3
}
