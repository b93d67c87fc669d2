; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr9
; wrong-on: 22
; right-on: 19
; witness: 0x8000; expected 0.0 0x0000, obtained -0.0 0x8000
; why: compare and select with 0.0 become xsmindp, which orders the zeros
; confirmed-by: execution

define half @f(half %v.3) {
  %v.4 = fcmp olt half %v.3, 0.0
  %v.5 = select i1 %v.4, half %v.3, half 0.0
  ret half %v.5
}
