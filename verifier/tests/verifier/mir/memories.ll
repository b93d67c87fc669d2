; AMDGPU's own memories, conventions and divergent loops.

target triple = "amdgcn"

define i32 @scratch(ptr addrspace(5) %p, i32 %a) "target-features"="-promote-alloca" {
  %slot = alloca [4 x i32], addrspace(5)
  %q = getelementptr inbounds i32, ptr addrspace(5) %p, i32 2
  %v = load i32, ptr addrspace(5) %q
  store i32 %v, ptr addrspace(5) %slot
  %second = getelementptr inbounds i32, ptr addrspace(5) %slot, i32 1
  store i32 %a, ptr addrspace(5) %second
  %i = and i32 %a, 1
  %either = getelementptr inbounds i32, ptr addrspace(5) %slot, i32 %i
  %r = load i32, ptr addrspace(5) %either
  ret i32 %r
}

define void @pairs(ptr addrspace(3) %p, ptr addrspace(3) %q) {
  %v = load <2 x i32>, ptr addrspace(3) %p, align 4
  store <2 x i32> %v, ptr addrspace(3) %q, align 4
  ret void
}

define i32 @local_atomics(ptr addrspace(3) %p, i32 %a, i32 %b) {
  %old = atomicrmw sub ptr addrspace(3) %p, i32 %a monotonic
  %pair = cmpxchg ptr addrspace(3) %p, i32 %old, i32 %b monotonic monotonic
  %r = extractvalue { i32, i1 } %pair, 0
  ret i32 %r
}

define i32 @on_the_stack(<32 x i32> %many, i32 %a) {
  %last = extractelement <32 x i32> %many, i32 31
  %r = sub i32 %last, %a
  ret i32 %r
}

define amdgpu_kernel void @aggregates(ptr addrspace(1) %out, ptr addrspace(1) %in, [3 x i8], { i8, i32 } %pair) {
  %a = extractvalue { i8, i32 } %pair, 1
  %v = load i32, ptr addrspace(1) %in
  %r = sub i32 %v, %a
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define i32 @divergent_loop(i32 %a) {
entry:
  %limit = and i32 %a, 3
  br label %round
round:
  %i = phi i32 [ 0, %entry ], [ %next, %round ]
  %v = phi i32 [ %a, %entry ], [ %turned, %round ]
  %turned = call i32 @llvm.fshl(i32 %v, i32 %v, i32 5)
  %next = add i32 %i, 1
  %done = icmp ugt i32 %next, %limit
  br i1 %done, label %exit, label %round
exit:
  ret i32 %turned
}

define amdgpu_kernel void @uniform(ptr addrspace(1) %out, i32 %a, float %f) {
  %c = icmp eq i32 %a, 4
  br i1 %c, label %test, label %exit
test:
  %d = fcmp olt float %f, 1.0
  br i1 %d, label %write, label %exit
write:
  store i32 1, ptr addrspace(1) %out
  br label %exit
exit:
  ret void
}

@shared = addrspace(3) global [8 x i32] poison, align 4

define amdgpu_kernel void @local_variable(i32 %a) {
  %i = and i32 %a, 3
  %p = getelementptr inbounds i32, ptr addrspace(3) @shared, i32 %i
  %q = getelementptr inbounds i32, ptr addrspace(3) %p, i32 1
  store i32 %a, ptr addrspace(3) %q
  ret void
}

define amdgpu_kernel void @scalar_branch(ptr addrspace(1) %out, i32 %a) {
  %c = icmp eq i32 %a, 4
  br i1 %c, label %write, label %exit
write:
  store i32 1, ptr addrspace(1) %out
  br label %exit
exit:
  ret void
}
