; laneproof-finding: 1
; class: poison
; run: llc-22 -mtriple=aarch64 -global-isel
; compiler: Debian LLVM version 22.1.8
; target: aarch64
; stage: legalizer
; look: legalizer: add on numbers
; input: 0
; expected: 0
; obtained: poison
; details: more poison at the result: expected 0, obtained poison
; details: input
; details:   %x                0
; details: before
; details:   %v = freeze       any one value
; details:   %v.1 = lshr       free bits 0x00??????
; details:   %v.2 = trunc      free bits 0x??????
; details:   %v.3 = zext       0
; details:   %v.4 = zext       free bits 0x00??????
; details:   %v.5 = shl        free bits 0x??????00
; details:   %v1 = or          free bits 0x??????00
; details:   %v0 = trunc       0
; details:   %v2 = add         0
; details:   %v3 = any_extend  undef bits 0x??????00
; details:   %v.6 = trunc      0
; details:   result            0
; details: after
; details:   %v = freeze       any one value
; details:   %v.1 = lshr       free bits 0x00??????
; details:   %v.2 = trunc      free bits 0x??????
; details:   %v.3 = zext       0
; details:   %v.4 = zext       free bits 0x00??????
; details:   %v.5 = shl        free bits 0x??????00
; details:   %v1 = or          free bits 0x??????00
; details:   %v5 = add         free bits 0b???????????????????????000000000 or poison
; details:   %v.6 = trunc      0 or poison
; details:   result            0 or poison
; details:   bb.1 (%ir-block.0):
; details:     liveins: $w0
; details:   
; details:     %1:_(s32) = COPY $w0
; details:     %5:_(s32) = nsw G_ADD %1, %1
; details:     $w0 = COPY %5(s32)
; details:     RET_ReallyLR implicit $w0

define i8 @f(i8 %x) {
  %r = add nsw i8 %x, %x
  ret i8 %r
}
