; RUN: opt -passes=instcombine -S %s -o - | not FileCheck %s --check-prefix=WRONG
;
; This is the wrong code. After the fix, pipe to plain FileCheck and generate the checks.
; WRONG: define float @f(float %v) {
; WRONG-NEXT: %.inv = fcmp ole float %v, 0.000000e+00
; WRONG-NEXT: %1 = select i1 %.inv, float -0.000000e+00, float %v
; WRONG-NEXT: ret float %1
; WRONG-NEXT: }
;
; On 0x00000000: expected 0.0 0x00000000, obtained -0.0 0x80000000.

define float @f(float %v) {
  %below = fcmp olt float %v, 0.0
  %r = select i1 %below, float -0.0, float %v
  ret float %r
}
