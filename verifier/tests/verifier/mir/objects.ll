; Stack objects, globals and runs of bytes, in address space 0.

@counter = global i32 0
@table = constant [4 x i32] [i32 3, i32 5, i32 8, i32 13]

define i32 @globals(i32 %a) {
  %i = and i32 %a, 3
  %g = getelementptr i32, ptr @table, i32 %i
  %v = load i32, ptr %g
  store i32 %v, ptr @counter
  ret i32 %v
}

define i32 @slot(ptr %p, i32 %a) {
  %slot = alloca [4 x i32]
  call void @llvm.lifetime.start(ptr %slot)
  call void @llvm.memset(ptr %slot, i8 1, i64 16, i1 false)
  call void @llvm.memcpy(ptr align 4 %slot, ptr align 4 %p, i64 8, i1 false)
  %g = getelementptr i32, ptr %slot, i32 1
  call void @llvm.memmove(ptr %g, ptr %slot, i64 8, i1 false)
  %h = getelementptr i32, ptr %slot, i32 2
  %v = load i32, ptr %h
  call void @llvm.lifetime.end(ptr %slot)
  ret i32 %v
}

define i32 @from_a_number(i64 %a) {
  %p = inttoptr i64 %a to ptr
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @loaded_pointer(ptr %p) {
  %q = load ptr, ptr %p
  %g = getelementptr i32, ptr %q, i32 2
  %v = load i32, ptr %g
  ret i32 %v
}
