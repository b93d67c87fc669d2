; report: not searched for
; run: llc -mtriple=armv7a-none-eabihf -mattr=+neon,+vfp4
; wrong-on: 19 22
; right-on: none
; witness: <0x007fffff,0x00000000> <0x00800000,0x00000000>; expected 2.3509886e-38 0x00ffffff, obtained 1.1754944e-38 0x00800000
; why: arithmetic and compares of float vectors go to NEON, which flushes denormals in every mode
; confirmed-by: execution

define <2 x float> @f(<2 x float> %a0, <2 x float> %a1) {
  %v = fadd <2 x float> %a0, %a1
  ret <2 x float> %v
}
