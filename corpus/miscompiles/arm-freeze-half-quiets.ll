; report: not searched for
; run: llc -mtriple=armv7a-none-eabihf -mattr=+neon,+vfp4
; wrong-on: 22
; right-on: 19
; witness: 0xfc8d; expected sNaN 0xfc8d, obtained qNaN 0xfe8d
; why: a half with nofpclass that is only frozen goes through float, which quiets a signaling NaN
; confirmed-by: execution

define half @f(half nofpclass(inf) %a0) {
  %v = freeze half %a0
  ret half %v
}
