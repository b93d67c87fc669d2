; report: not searched for upstream
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; wrong-on: 16 19 22
; right-on: none
; witness: 0x6805 0x8144; expected 28167 0x6e07, obtained 28168 0x6e08
; why: half fma is computed in float, so the result is rounded twice
; confirmed-by: reading

define i16 @f(i16 %b, i16 %c) {
  %y = bitcast i16 %b to half
  %z = bitcast i16 %c to half
  %fused = call half @llvm.fma.f16(half 3.0, half %y, half %z)
  %r = bitcast half %fused to i16
  ret i16 %r
}

declare half @llvm.fma.f16(half, half, half)
