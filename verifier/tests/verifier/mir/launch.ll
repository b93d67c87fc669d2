target triple = "amdgcn"

@counter = external addrspace(1) global i32
@table = internal addrspace(4) constant [2 x i32] [i32 5, i32 9]

define i32 @caller(i32 %a, <2 x half> %b) {
  %r = call i32 @far(i32 %a, <2 x half> %b)
  %s = add i32 %r, %a
  ret i32 %s
}

define i16 @tail(i16 %a) {
  %b = add i16 %a, 3
  %r = tail call i16 @near(i16 signext %b)
  ret i16 %r
}

define amdgpu_kernel void @globals(i32 %i) {
  %at = getelementptr [2 x i32], ptr addrspace(4) @table, i32 0, i32 %i
  %v = load i32, ptr addrspace(4) %at
  store i32 %v, ptr addrspace(1) @counter
  ret void
}

define amdgpu_kernel void @group(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workgroup.id.y()
  store i32 %id, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @chosen_argument(i32 %which, [8 x i32] %gap, ptr %p, [8 x i32] %more, ptr %q, ptr addrspace(1) %out) {
  %is_first = icmp eq i32 %which, 0
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  %r = select i1 %is_first, i32 %a, i32 %b
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define void @far_in_local_memory(ptr addrspace(3) %p) {
  %at = getelementptr inbounds i8, ptr addrspace(3) %p, i32 40000
  store i32 1, ptr addrspace(3) %at
  ret void
}

define void @divergent(i32 %a, ptr addrspace(1) %p) {
  %is_small = icmp ult i32 %a, 8
  br i1 %is_small, label %small, label %large
small:
  store i32 1, ptr addrspace(1) %p
  br label %end
large:
  store i16 2, ptr addrspace(1) %p
  br label %end
end:
  ret void
}

declare i32 @far(i32, <2 x half>) #9
declare hidden i16 @near(i16 signext) #9
attributes #9 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-lds-kernel-id" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" }
declare i32 @llvm.amdgcn.workgroup.id.y() nounwind willreturn readnone speculatable
