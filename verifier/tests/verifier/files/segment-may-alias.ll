; expect: unknown: the answer depends on whether two address spaces overlap
; why: a segment-relative and a plain pointer may alias although their numbers differ
define i8 @src(ptr addrspace(256) noundef %p, ptr noundef %q) {
  %a = ptrtoint ptr addrspace(256) %p to i64
  %b = ptrtoint ptr %q to i64
  %e = icmp ne i64 %a, %b
  call void @llvm.assume(i1 %e)
  store i8 1, ptr addrspace(256) %p
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt(ptr addrspace(256) noundef %p, ptr noundef %q) {
  %v = load i8, ptr %q
  store i8 1, ptr addrspace(256) %p
  ret i8 %v
}
