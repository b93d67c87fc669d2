; expect: refuted: memory
; why: address 0 is valid outside address space 0
target triple = "amdgcn-amd-amdhsa"
define void @src(i32 %x, i32 %i) {
  %p = getelementptr i32, ptr addrspace(3) null, i32 %i
  store i32 %x, ptr addrspace(3) %p, align 4
  ret void
}
define void @tgt(i32 %x, i32 %i) {
  ret void
}
