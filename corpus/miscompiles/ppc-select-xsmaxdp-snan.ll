; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr9
; wrong-on: 22
; right-on: none
; witness: 0x7fa0c1d8; expected 0.0 0x00000000, obtained qNaN 0x7fe0c1d8
; why: compare and select become xsmaxdp, which gives a NaN for a signaling one
; confirmed-by: execution

define float @f(float %a0) {
  %v = fcmp ogt float %a0, 0.0
  %v.1 = select i1 %v, float %a0, float 0.0
  ret float %v.1
}
