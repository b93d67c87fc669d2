; report: llvm/llvm-project#199263
; run: llc -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; wrong-on: 22
; right-on: 19
; witness: <0,32> <0x0000,0xb400>; expected -inf 0xfc00, obtained -0.25 0xb400
; why: the integer exponent goes to vscalefps without being converted to float
; confirmed-by: execution

define <2 x half> @f(<2 x i16> %a2, <2 x half> %v.2) {
  %v.3 = call <2 x half> @llvm.ldexp.v2f16.v2i16(<2 x half> %v.2, <2 x i16> %a2)
  ret <2 x half> %v.3
}

declare <2 x half> @llvm.ldexp.v2f16.v2i16(<2 x half>, <2 x i16>)
