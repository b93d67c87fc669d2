; report: no upstream report found
; run: llc -mtriple=aarch64_be-linux-gnu
; crashes-on: 16 19 22
; right-on: none
; why: a truncation of <7 x i64> to a select's condition is left with no pattern
; confirmed-by: execution

define <7 x half> @f(<7 x i64> %a0, <7 x half> %a2, <7 x half> %v.4) {
  %v.1 = trunc <7 x i64> %a0 to <7 x i1>
  %v.5 = select <7 x i1> %v.1, <7 x half> %v.4, <7 x half> %a2
  ret <7 x half> %v.5
}
