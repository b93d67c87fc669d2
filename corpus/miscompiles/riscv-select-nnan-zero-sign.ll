; report: not searched for
; run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; wrong-on: 22
; right-on: 19
; witness: 0x00000000 0x80000000 vscale=2; expected -0.0 0x80000000, obtained 0.0 0x00000000
; why: compare and select become fmax, which orders the zeros, with no nsz
; confirmed-by: execution

define float @f(float %a1, float %v.1) {
  %v.2 = fcmp olt float %v.1, %a1
  %v.3 = select nnan i1 %v.2, float %a1, float %v.1
  ret float %v.3
}
