; report: not searched for
; run: llc -mtriple=aarch64-linux-gnu -mattr=+sve2
; crashes-on: 19 22
; right-on: none
; why: no pattern loads a predicate of eight lanes that is passed in memory
; confirmed-by: execution

define <vscale x 8 x i1> @f(<vscale x 8 x i1> %a, <vscale x 8 x i1> %b, <vscale x 8 x i1> %c, <vscale x 8 x i1> %d, <vscale x 8 x i1> %e) {
  ret <vscale x 8 x i1> %e
}
