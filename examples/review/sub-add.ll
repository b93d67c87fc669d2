; RUN: opt -passes=instcombine -S < %s | FileCheck %s --check-prefix=IR
; RUN: llc -mtriple=aarch64 -global-isel < %s | FileCheck %s --check-prefix=ASM

; IR-LABEL: @cancels
; IR-NEXT: ret i32 %x
; ASM-LABEL: cancels:
; ASM-NOT: sub
; ASM: ret
define i32 @cancels(i32 %x, i32 %y) {
  %difference = sub i32 %x, %y
  %r = add i32 %difference, %y
  ret i32 %r
}

; IR-LABEL: @does_not_cancel
; IR: add
; ASM-LABEL: does_not_cancel:
; ASM: add
define i32 @does_not_cancel(i32 %x, i32 %y, i32 %z) {
  %difference = sub i32 %x, %y
  %r = add i32 %difference, %z
  ret i32 %r
}
