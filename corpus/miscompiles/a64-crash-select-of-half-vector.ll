; report: no upstream report found
; run: llc -mtriple=aarch64_be-linux-gnu
; crashes-on: 22
; right-on: none
; why: instruction selection never ends on a compare and select of half vectors with nnan
; confirmed-by: execution

define <8 x half> @f(<8 x half> noundef %a1, <8 x half> %v) {
  %v.1 = fcmp nnan nsz ule <8 x half> %v, %a1
  %v.2 = select <8 x i1> %v.1, <8 x half> %a1, <8 x half> %v
  ret <8 x half> %v.2
}
