; report: llvm/llvm-project#176556
; run: opt -passes=instcombine
; crashes-on: 22
; right-on: 16 19
; why: the shuffle is moved below frexp, whose result is a struct and cannot be shuffled
; confirmed-by: proof

declare { <4 x half>, <4 x i32> } @llvm.frexp.v4f16.v4i32(<4 x half>)
define <4 x half> @f(<2 x half> %v) {
  %wide = shufflevector <2 x half> %v, <2 x half> poison, <4 x i32> <i32 1, i32 0, i32 1, i32 0>
  %parts = call { <4 x half>, <4 x i32> } @llvm.frexp.v4f16.v4i32(<4 x half> %wide)
  %r = extractvalue { <4 x half>, <4 x i32> } %parts, 0
  ret <4 x half> %r
}
