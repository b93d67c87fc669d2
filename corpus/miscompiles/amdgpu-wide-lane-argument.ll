; report: no upstream report found
; run: llc -mtriple=amdgcn-- -mcpu=gfx900
; wrong-on: 13 14 15 16 19 22
; right-on: none
; witness: v=<-1>; expected -1; got 4294967295
; why: a vector whose lanes have 33 to 63 bits is passed with only the low 32 bits of each lane
; confirmed-by: reading

define i48 @f(<1 x i48> %v) {
  %r = extractelement <1 x i48> %v, i32 0
  ret i48 %r
}
