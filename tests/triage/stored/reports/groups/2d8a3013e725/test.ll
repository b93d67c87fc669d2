; RUN: llc -mtriple=aarch64-linux-gnu %s -o - | not FileCheck %s --check-prefix=WRONG
;
; This is the wrong code. After the fix, pipe to plain FileCheck and generate the checks.
; WRONG: f: // @f
; WRONG-NEXT: .cfi_startproc
; WRONG-NEXT: // %bb.0:
; WRONG-NEXT: umaxp v0.2s, v0.2s, v0.2s
; WRONG-NEXT: fmov w8, s0
; WRONG-NEXT: and w0, w8, #0x1
; WRONG-NEXT: ret
;
; On '<0,1>': expected true, obtained false.

define i1 @f(<2 x i1> %odd) {
  %any = call i1 @llvm.vector.reduce.or.v2i1(<2 x i1> %odd)
  ret i1 %any
}

declare i1 @llvm.vector.reduce.or.v2i1(<2 x i1>)
