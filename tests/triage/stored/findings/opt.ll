; laneproof-finding: 1
; class: zero-sign
; run: opt-15 -passes=instcombine
; compiler: Debian LLVM version 15.0.6
; stage: opt
; look: opt: select on numbers
; input: 0x00000000
; expected: 0.0 0x00000000
; obtained: -0.0 0x80000000
; details: value at the result: expected 0.0 0x00000000, obtained -0.0 0x80000000
; details: input
; details:   %v             0.0 0x00000000
; details: before
; details:   %below = fcmp  false
; details:   %r = select    0.0 0x00000000
; details:   result         0.0 0x00000000
; details: after
; details:   %.inv = fcmp   true
; details:   %v1 = select   -0.0 0x80000000
; details:   result         -0.0 0x80000000
; details: define float @f(float %v) {
; details:   %.inv = fcmp ole float %v, 0.000000e+00
; details:   %1 = select i1 %.inv, float -0.000000e+00, float %v
; details:   ret float %1
; details: }

define float @f(float %v) {
  %below = fcmp olt float %v, 0.0
  %r = select i1 %below, float -0.0, float %v
  ret float %r
}
