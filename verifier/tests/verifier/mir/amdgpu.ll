; As lowered.ll, for what only AMDGPU has. Typed pointers are the spelling that every release reads.

define amdgpu_kernel void @kernel(float addrspace(1)* %out, float addrspace(1)* %in, i16 %k, float %s) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr float, float addrspace(1)* %in, i32 %id
  %v = load float, float addrspace(1)* %from, align 4
  %zero = icmp eq i16 %k, 0
  %w = select i1 %zero, float %s, float %v
  %to = getelementptr float, float addrspace(1)* %out, i32 3
  store float %w, float addrspace(1)* %to, align 4
  ret void
}

define amdgpu_kernel void @scalar_unit(i64 addrspace(1)* %out, i64 %a, i32 %b) {
  %w = zext i32 %b to i64
  %s = add i64 %a, %w
  %below = icmp slt i32 %b, 100
  %r = select i1 %below, i64 %s, i64 %a
  store i64 %r, i64 addrspace(1)* %out, align 8
  ret void
}

define i32 @narrow_load(i8 addrspace(1)* %p, i16 addrspace(1)* %q, i16 %v) {
  %b = load i8, i8 addrspace(1)* %p, align 1
  store i16 %v, i16 addrspace(1)* %q, align 2
  %r = sext i8 %b to i32
  ret i32 %r
}

define amdgpu_ps float @skipped_input(float %unused, float inreg %s, float %a) {
  %r = fsub float %a, %s
  ret float %r
}

define amdgpu_vs { i32, float } @both_files(i32 inreg %s, float %a) {
  %n = shl i32 %s, 3
  %i = insertvalue { i32, float } undef, i32 %n, 0
  %r = insertvalue { i32, float } %i, float %a, 1
  ret { i32, float } %r
}

declare i32 @llvm.amdgcn.workitem.id.x()
