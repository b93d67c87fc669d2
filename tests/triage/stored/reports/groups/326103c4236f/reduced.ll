; laneproof-finding: 1
; class: zero-sign
; target: amdgcn:gfx6
; stage: select to min
; origin: seed 1, function 3
; look: select to min
; input: 0x00000000
; expected: 0.0 0x00000000
; obtained: -0.0 0x80000000
; details: `select to min` is wrong
; details: value at the result: expected 0.0 0x00000000, obtained -0.0 0x80000000
; details: input
; details:   %v.2                0.0 0x00000000
; details: before
; details:   %v.3 = fcmp         true
; details:   %v.4 = select       0.0 0x00000000
; details:   result              0.0 0x00000000
; details: after
; details:   %v.4 = fmin_legacy  -0.0 0x80000000
; details:   result              -0.0 0x80000000
; rules: Name: select to min
; rules: Pre: target(amdgcn:gfx6) && denormalsKept(%x)
; rules: %c = fcmp ole float %x, %y
; rules: %r = select %c, %x, %y
; rules:   =>
; rules: %r = fmin_legacy %x, %y

; fired: select to min
; laneproof verify FILE --target amdgcn:gfx6

define float @src(float %v.2) {
  %v.3 = fcmp ole float %v.2, -0.0
  %v.4 = select i1 %v.3, float %v.2, float -0.0
  ret float %v.4
}

define float @tgt(float %v.2) {
  %v.4 = call float @laneproof.fmin_legacy.f32(float %v.2, float -0.0)
  ret float %v.4
}

declare float @laneproof.fmin_legacy.f32(float, float)
