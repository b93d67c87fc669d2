; laneproof-finding: 1
; class: zero-sign
; target: amdgcn:gfx6
; stage: select to min
; origin: seed 1, function 3
; look: select to min
; input: 0x00000000
; input: 0x0000000000000000
; expected: 0.0 0x00000000
; obtained: -0.0 0x80000000
; details: `select to min` is wrong
; details: value at the result: expected 0.0 0x00000000, obtained -0.0 0x80000000
; details: input
; details:   %a0                 0.0 0x00000000
; details:   %a1                 0.0 0x0000000000000000 (any)
; details: before
; details:   %v = fcmp           false
; details:   %v.1 = fneg         -0.0 0x80000000
; details:   %v.2 = select       0.0 0x00000000
; details:   %v.3 = fcmp         true
; details:   %v.4 = select       0.0 0x00000000
; details:   %v.5 = fptrunc      0.0 0x00000000
; details:   %v.6 = select       0.0 0x00000000
; details:   result              0.0 0x00000000
; details: after
; details:   %v = fcmp           false
; details:   %v.1 = fneg         -0.0 0x80000000
; details:   %v.2 = select       0.0 0x00000000
; details:   %v.3 = fmin_legacy  -0.0 0x80000000
; details:   %v.4 = fptrunc      0.0 0x00000000
; details:   %v.5 = select       -0.0 0x80000000
; details:   result              -0.0 0x80000000
; rules: Name: select to min
; rules: Pre: target(amdgcn:gfx6) && denormalsKept(%x)
; rules: %c = fcmp ole float %x, %y
; rules: %r = select %c, %x, %y
; rules:   =>
; rules: %r = fmin_legacy %x, %y

; fired: select to min
; laneproof verify FILE --target amdgcn:gfx6

define float @src(float %a0, double %a1) {
  %v = fcmp ogt float %a0, 0.0
  %v.1 = fneg float %a0
  %v.2 = select i1 %v, float %v.1, float 0.0
  %v.3 = fcmp ole float %v.2, -0.0
  %v.4 = select i1 %v.3, float %v.2, float -0.0
  %v.5 = fptrunc double %a1 to float
  %v.6 = select i1 %v, float %v.5, float %v.4
  ret float %v.6
}

define float @tgt(float %a0, double %a1) {
  %v = fcmp ogt float %a0, 0.0
  %v.1 = fneg float %a0
  %v.2 = select i1 %v, float %v.1, float 0.0
  %v.3 = call float @laneproof.fmin_legacy.f32(float %v.2, float -0.0)
  %v.4 = fptrunc double %a1 to float
  %v.5 = select i1 %v, float %v.4, float %v.3
  ret float %v.5
}

declare float @laneproof.fmin_legacy.f32(float, float)
