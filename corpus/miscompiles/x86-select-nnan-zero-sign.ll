; report: llvm/llvm-project#185594
; run: llc -mtriple=x86_64-linux-gnu -mcpu=haswell
; wrong-on: 16 19 22
; right-on: none
; witness: 0x00000000; expected -0.0 0x80000000, obtained 0.0 0x00000000
; why: compare and select become a min or max that moves the tie at zero, with no nsz
; confirmed-by: execution

define float @f(float %x) {
  %above = fcmp nnan oge float %x, 0.0
  %r = select i1 %above, float -0.0, float %x
  ret float %r
}
