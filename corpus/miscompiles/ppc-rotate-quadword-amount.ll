; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; wrong-on: 19 22
; right-on: none
; witness: <0x633e0b621080bf50400feb0bae786424> <0xdf9d76f766648113dc75548b5cd2e8cd>; expected 0xfd6175cf0c848c67c16c421017ea0801, obtained 0x5b108405fa82007f585d73c3212319f0
; why: vrlq reads its amount from the upper doubleword, and it is not moved there as it is for a shift
; confirmed-by: execution

define <1 x i128> @f(<1 x i128> %v, <1 x i128> %amount) {
  %r = call <1 x i128> @llvm.fshl.v1i128(<1 x i128> %v, <1 x i128> %v, <1 x i128> %amount)
  ret <1 x i128> %r
}
