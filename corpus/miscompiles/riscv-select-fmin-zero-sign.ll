; report: not searched for
; run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; also-run: llc -mtriple=amdgcn-- -mcpu=gfx1100
; wrong-on: 19 22
; right-on: none
; witness: 0x00000000 vscale=2; expected 0.0 0x00000000, obtained -0.0 0x80000000
; why: compare and select with -0.0 become fmin, which orders the zeros
; confirmed-by: execution

define float @f(float %v.4) {
  %v.5 = fcmp ugt float %v.4, -0.0
  %v.6 = select i1 %v.5, float -0.0, float %v.4
  ret float %v.6
}
