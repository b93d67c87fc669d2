; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr9
; wrong-on: 19 22
; right-on: none
; witness: 0xff887efd; expected sNaN 0xff887efd, obtained qNaN 0xffc87efd
; why: a float is put into a vector by xvcvdpsp, which quiets a signaling NaN
; confirmed-by: execution

define <4 x float> @f(float %c) {
  %v.6 = insertelement <4 x float> zeroinitializer, float %c, i32 0
  ret <4 x float> %v.6
}
