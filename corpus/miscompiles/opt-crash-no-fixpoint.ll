; report: no upstream report found
; run: opt -passes=instcombine
; crashes-on: 19 22
; right-on: 16
; why: instcombine needs a second round, which its own check refuses
; confirmed-by: execution

define <3 x half> @f(<7 x half> %a1, <3 x half> %v.7) {
  %v.4 = fsub <7 x half> <half 0.0, half 0.0, half 0.0, half 0.0, half poison, half 0.0, half poison>, %a1
  %v.6 = extractelement <7 x half> %v.4, i32 4
  %v.8 = insertelement <3 x half> %v.7, half %v.6, i32 1
  %v.9 = extractelement <7 x half> %v.4, i32 6
  %v.10 = insertelement <3 x half> %v.8, half %v.9, i32 0
  ret <3 x half> %v.10
}
