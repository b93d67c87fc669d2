; report: llvm/llvm-project#179640
; run: opt -mtriple=x86_64-linux-gnu -mcpu=haswell -passes=vector-combine
; wrong-on: 22
; right-on: 16 19
; witness: <0,0,0>; expected 65536 0x010000, obtained 0
; why: a constant is moved past a bitcast, and folded wrongly where neither lane size divides the other
; confirmed-by: reading

define <2 x i24> @f(<3 x i16> %a1) {
  %v = bitcast <3 x i16> %a1 to <2 x i24>
  %v.1 = or <2 x i24> %v, <i24 0, i24 65536>
  ret <2 x i24> %v.1
}
