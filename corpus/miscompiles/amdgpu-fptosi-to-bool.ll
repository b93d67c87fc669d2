; report: no upstream report found
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; wrong-on: 16 19 22
; right-on: none
; witness: 0xbf800001; expected true, obtained false
; why: fptosi to i1 becomes a compare with -1.0, though all of (-2, -1] rounds to -1
; confirmed-by: reading

define i1 @f(float %v) {
  %v.1 = fptosi float %v to i1
  ret i1 %v.1
}
