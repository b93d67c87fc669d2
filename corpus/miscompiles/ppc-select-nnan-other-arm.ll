; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr9
; wrong-on: 22
; right-on: 19
; witness: 0xff800001 0x00000000; expected 0.0 0x00000000, obtained qNaN 0xffc00001
; why: nnan on a select says nothing of the arm that is not taken, and xsmindp returns a NaN for a signaling one
; confirmed-by: execution

define float @f(float %a0, float %a1) {
  %v = fcmp olt float %a0, %a1
  %v.1 = select nnan i1 %v, float %a0, float %a1
  ret float %v.1
}
