; laneproof-finding: 1
; class: wrong-value
; run: llc-16 -mtriple=aarch64-linux-gnu
; compiler: Debian LLVM version 16.0.6
; target: aarch64
; stage: machine code
; look: machine code: reduce_or on numbers
; input: <0,1>
; expected: true
; obtained: false
; details: wrong value at the result: expected true, obtained false
; details: input     '<0,1>'

define i1 @f(<2 x i1> %odd) {
  %any = call i1 @llvm.vector.reduce.or.v2i1(<2 x i1> %odd)
  ret i1 %any
}

declare i1 @llvm.vector.reduce.or.v2i1(<2 x i1>)
