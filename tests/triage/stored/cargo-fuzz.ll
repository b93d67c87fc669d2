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

; `select to min` is wrong
; value at the result: expected 0.0 0x00000000, obtained -0.0 0x80000000
; input
;   %a0                 0.0 0x00000000
;   %a1                 0.0 0x0000000000000000 (any)
; before
;   %v = fcmp           false
;   %v.1 = fneg         -0.0 0x80000000
;   %v.2 = select       0.0 0x00000000
;   %v.3 = fcmp         true
;   %v.4 = select       0.0 0x00000000
;   %v.5 = fptrunc      0.0 0x00000000
;   %v.6 = select       0.0 0x00000000
;   result              0.0 0x00000000
; after
;   %v = fcmp           false
;   %v.1 = fneg         -0.0 0x80000000
;   %v.2 = select       0.0 0x00000000
;   %v.3 = fmin_legacy  -0.0 0x80000000
;   %v.4 = fptrunc      0.0 0x00000000
;   %v.5 = select       -0.0 0x80000000
;   result              -0.0 0x80000000
