; report: llvm/llvm-project#197482 is on the same calling convention
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; crashes-on: 16 19 22
; right-on: none
; why: an argument of <1 x i48> is extended by a node that has no pattern
; confirmed-by: execution

define <1 x i48> @f(<1 x i48> %a0, <1 x i48> %c) {
  %v = sub <1 x i48> %a0, %c
  ret <1 x i48> %v
}
