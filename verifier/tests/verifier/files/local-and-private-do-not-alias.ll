; expect: refuted: value
; why: they are two memories, so equal addresses do not alias
target triple = "amdgcn-amd-amdhsa"
define i8 @src(ptr addrspace(3) noundef %p, ptr addrspace(5) noundef %q) {
  store i8 1, ptr addrspace(3) %p
  %v = load i8, ptr addrspace(5) %q
  %a = ptrtoint ptr addrspace(3) %p to i32
  %b = ptrtoint ptr addrspace(5) %q to i32
  %e = icmp eq i32 %a, %b
  %r = select i1 %e, i8 %v, i8 1
  ret i8 %r
}
define i8 @tgt(ptr addrspace(3) noundef %p, ptr addrspace(5) noundef %q) {
  store i8 1, ptr addrspace(3) %p
  ret i8 1
}
