; expect: refuted: new undefined behaviour
; why: address 0 is valid outside address space 0
define i32 @src() {
  %v = load i32, ptr addrspace(3) null, align 4
  ret i32 %v
}
define i32 @tgt() {
  unreachable
}
