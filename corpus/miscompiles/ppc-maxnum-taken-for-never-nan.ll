; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr9
; wrong-on: 19 22
; right-on: none
; witness: 0x7fa0c1d8; expected 0.0 0x00000000 or any NaN, obtained 1.0 0x3f800000
; why: maxnum with a number is taken never to be NaN, so minimum becomes xsmindp, which drops the NaN that xsmaxdp made (the contested point minnum-snan)
; confirmed-by: execution

define float @f(float %a0) {
  %v = call float @llvm.maxnum.f32(float %a0, float 0.0)
  %v.1 = call float @llvm.minimum.f32(float %v, float 1.0)
  ret float %v.1
}
declare float @llvm.maxnum.f32(float, float)
declare float @llvm.minimum.f32(float, float)
