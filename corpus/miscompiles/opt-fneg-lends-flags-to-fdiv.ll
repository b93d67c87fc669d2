; report: not searched for
; run: opt -passes=instcombine
; wrong-on: 19 22
; right-on: none
; witness: 0xfbff; expected 65504.0 0x7bff, obtained poison
; why: a division with no flags takes reassoc and ninf from its fneg, and is then moved below a product that overflows
; confirmed-by: proof

define half @f(half %a0) {
  %v = fdiv half %a0, %a0
  %v.1 = fneg reassoc ninf half %v
  %v.3 = fmul reassoc ninf half %v.1, %a0
  ret half %v.3
}
