; Functions with branches, loops, memory and calls. Their machine code agrees with the interpreter on every machine.

%pair = type { i32, [3 x i16], ptr }

@table = private unnamed_addr constant [4 x i32] [i32 7, i32 -1, i32 300, i32 9]
@total = internal global i32 5
@outside = external global [16 x i16]
@link = global ptr getelementptr (i8, ptr @total, i32 0)
@0 = private constant [3 x i8] c"%d\00"

declare i32 @produce(i32, <4 x i16>)
declare void @fill(ptr)
declare void @take(ptr byval(%pair) align 8, double)
declare void @stop(i8 zeroext) noreturn
declare ptr @find(ptr)
declare i32 @printf(ptr, ...)
declare float @llvm.sin.f32(float)
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)

define i32 @branches(i32 %x, i8 %kind) {
  switch i8 %kind, label %other [i8 0, label %zero
                                 i8 1, label %one]
zero:
  ret i32 %x
one:
  %index = and i32 %x, 3
  %at = getelementptr [4 x i32], ptr @table, i32 0, i32 %index
  %entry = load i32, ptr %at
  br label %other
other:
  %r = phi i32 [%entry, %one], [77, %0]
  ret i32 %r
}

define void @loop(ptr %to, ptr %from, i32 %n) {
entry:
  %is_empty = icmp slt i32 %n, 1
  br i1 %is_empty, label %done, label %body
body:
  %i = phi i32 [0, %entry], [%next, %body]
  %read = getelementptr inbounds <2 x i32>, ptr %from, i32 %i
  %write = getelementptr inbounds <2 x i32>, ptr %to, i32 %i
  %v = load <2 x i32>, ptr %read, align 4
  %w = mul <2 x i32> %v, <i32 3, i32 5>
  store <2 x i32> %w, ptr %write, align 4
  %next = add nsw i32 %i, 1
  %is_last = icmp eq i32 %next, %n
  br i1 %is_last, label %done, label %body
done:
  ret void
}

define ptr @variables(i16 %x) {
  %p = load ptr, ptr @link
  %old = load i32, ptr @total
  %wide = sext i16 %x to i32
  %new = add i32 %old, %wide
  store i32 %new, ptr @total
  store i16 %x, ptr getelementptr (i16, ptr @outside, i32 3)
  ret ptr %p
}

define i64 @pointers_in_memory(ptr %node) {
  %next = load ptr, ptr %node
  %value = load i64, ptr %next, align 4
  store ptr %node, ptr %next, align 4
  %third = udiv i64 %value, 12345678901
  ret i64 %third
}

define internal fastcc i32 @twice(ptr %p) noinline {
  %v = load i32, ptr %p
  %w = shl i32 %v, 1
  ret i32 %w
}

define i32 @calls(i32 %x, <4 x i16> %v, ptr %p) {
  %slot = alloca [4 x i32]
  call void @llvm.memset.p0.i32(ptr %slot, i8 1, i32 16, i1 false)
  store i32 %x, ptr %slot
  store i32 4, ptr %p
  call void @fill(ptr %slot)
  %a = call fastcc i32 @twice(ptr %slot)
  %b = call i32 @produce(i32 %a, <4 x i16> %v)
  %c = load i32, ptr %p
  %r = add i32 %b, %c
  ret i32 %r
}

define void @by_value(ptr sret(%pair) %out, ptr byval(%pair) align 8 %in, float %x) {
  store i32 1, ptr %in
  %wide = fpext float %x to double
  call void @take(ptr byval(%pair) align 8 %in, double %wide)
  call void @llvm.memcpy.p0.p0.i32(ptr %out, ptr %in, i32 10, i1 false)
  ret void
}

define i8 @stops(i8 %x, ptr %p) {
  %is_small = icmp ult i8 %x, 3
  br i1 %is_small, label %stop, label %go
stop:
  call void @stop(i8 zeroext %x)
  unreachable
go:
  %found = call ptr @find(ptr %p)
  %r = load i8, ptr %found
  ret i8 %r
}

define void @copies(ptr noalias %to, ptr %from, i8 %n) {
  %bytes = zext i8 %n to i32
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 %bytes, i1 false)
  ret void
}

define i32 @library(float %x, i32 %n) {
  %sine = call float @llvm.sin.f32(float %x)
  %is_negative = fcmp olt float %sine, 1.0
  %flag = zext i1 %is_negative to i32
  %r = call i32 (ptr, ...) @printf(ptr @0, i32 %flag)
  %sum = add i32 %r, %flag
  ret i32 %sum
}

define i16 @conversions(i16 %x, i64 %n) {
  %h = bitcast i16 %x to half
  %f = sitofp i64 %n to float
  %g = fptrunc float %f to half
  %sum = fadd half %h, %g
  %is_nan = fcmp uno half %sum, 0.0
  %bits = bitcast half %sum to i16
  %r = select i1 %is_nan, i16 0, i16 %bits
  ret i16 %r
}
