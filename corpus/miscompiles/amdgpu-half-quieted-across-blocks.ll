; report: not searched for upstream
; run: llc -mtriple=amdgcn-- -mcpu=tahiti
; wrong-on: 16 19 22
; right-on: none
; witness: %a = 0x7cab; expected 0x7cab in memory, obtained 0x7eab
; why: a half that is used in another block travels as a float, which quiets a signaling NaN
; confirmed-by: reading

define amdgpu_kernel void @f(ptr addrspace(1) %p, i16 %a) {
  %x = bitcast i16 %a to half
  %is_small = fcmp ult half %x, 0.5
  br i1 %is_small, label %keep, label %end
keep:
  store half %x, ptr addrspace(1) %p
  br label %end
end:
  ret void
}
