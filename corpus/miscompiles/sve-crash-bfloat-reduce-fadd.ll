; report: not searched for
; run: llc -mtriple=aarch64-linux-gnu -mattr=+sve2
; crashes-on: 19 22
; right-on: none
; why: the ordered sum of scalable bfloats has no expansion
; confirmed-by: execution

define bfloat @f(bfloat %start, <vscale x 8 x bfloat> %v) {
  %r = call bfloat @llvm.vector.reduce.fadd.nxv8bf16(bfloat %start, <vscale x 8 x bfloat> %v)
  ret bfloat %r
}
