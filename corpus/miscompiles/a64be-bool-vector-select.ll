; report: no upstream report found
; run: llc -mtriple=aarch64_be-linux-gnu
; wrong-on: 16 19 22
; right-on: none
; witness: <0,0,0,0,0,0,0,0> <0,0,0,0,0,0,0,1>; expected true, obtained false
; why: a select of <8 x i1> on a truncated condition gives a wrong lane
; confirmed-by: execution

define <8 x i1> @f(<8 x i1> %a2, <8 x i64> %v.2) {
  %v.3 = trunc <8 x i64> %v.2 to <8 x i1>
  %v.4 = select <8 x i1> %v.3, <8 x i1> %v.3, <8 x i1> %a2
  ret <8 x i1> %v.4
}
