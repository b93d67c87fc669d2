; RUN: llc -mtriple=aarch64 -global-isel %s -o - | not FileCheck %s --check-prefix=WRONG
;
; This is the wrong code. After the fix, pipe to plain FileCheck and generate the checks.
; WRONG: f: // @f
; WRONG-NEXT: .cfi_startproc
; WRONG-NEXT: // %bb.0:
; WRONG-NEXT: add w0, w0, w0
; WRONG-NEXT: ret
;
; On 0: expected 0, obtained poison.

define i8 @f(i8 %x) {
  %r = add nsw i8 %x, %x
  ret i8 %r
}
