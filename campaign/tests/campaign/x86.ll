; One function for each part of x86's lifter.

@table = global [4 x i32] zeroinitializer

define i128 @carries(i128 %a, i128 %b) {
  %s = add i128 %a, %b
  %c = icmp slt i128 %a, %b
  %r = select i1 %c, i128 %s, i128 %b
  ret i128 %r
}

define i32 @divisions(i32 %a, i32 %b, i8 %c, i8 %d) {
  %q = sdiv i32 %a, %b
  %n = urem i8 %c, %d
  %w = zext i8 %n to i32
  %r = xor i32 %q, %w
  ret i32 %r
}

define i64 @shifts_and_scans(i64 %a, i64 %b, i16 %c) {
  %s = call i64 @llvm.fshl.i64(i64 %a, i64 %b, i64 %b)
  %z = call i16 @llvm.cttz.i16(i16 %c, i1 false)
  %w = zext i16 %z to i64
  %r = ashr i64 %s, %w
  ret i64 %r
}

define double @branches(double %a, double %b, i32 %n, ptr %p) {
  %c = fcmp une double %a, %b
  br i1 %c, label %differ, label %end
differ:
  store i32 %n, ptr getelementptr ([4 x i32], ptr @table, i64 0, i64 2)
  %f = load float, ptr %p
  %d = fpext float %f to double
  br label %end
end:
  %r = phi double [ %d, %differ ], [ 1.5, %0 ]
  ret double %r
}

define i16 @on_the_stack(<8 x i16> %v, i32 %i, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i16 %g) {
  %lane = extractelement <8 x i16> %v, i32 %i
  %r = sub i16 %lane, %g
  ret i16 %r
}

define <16 x i32> @masked(<16 x i32> %a, <16 x i32> %b, ptr %p) {
  %v = load <16 x i32>, ptr %p, align 64
  %c = icmp ult <16 x i32> %a, splat (i32 77)
  %s = add <16 x i32> %b, %v
  %r = select <16 x i1> %c, <16 x i32> %s, <16 x i32> %a
  ret <16 x i32> %r
}

define <16 x i8> @shuffles(<32 x i8> %a, <8 x i16> %b) {
  %s = shufflevector <32 x i8> %a, <32 x i8> zeroinitializer, <8 x i32> <i32 31, i32 2, i32 17, i32 40, i32 9, i32 9, i32 0, i32 20>
  %t = trunc <8 x i16> %b to <8 x i8>
  %r = shufflevector <8 x i8> %s, <8 x i8> %t, <16 x i32> <i32 0, i32 8, i32 1, i32 9, i32 2, i32 10, i32 3, i32 11, i32 4, i32 12, i32 5, i32 13, i32 6, i32 14, i32 7, i32 15>
  ret <16 x i8> %r
}

define <3 x i32> @conversions(<3 x float> %a, <3 x float> %b) {
  %c = fcmp ogt <3 x float> %a, %b
  %m = select <3 x i1> %c, <3 x float> %a, <3 x float> %b
  %r = fptosi <3 x float> %m to <3 x i32>
  ret <3 x i32> %r
}

define i8 @some_lanes(ptr %p, <4 x i1> %on, <4 x i64> %v) {
  call void @llvm.masked.store.v4i64.p0(<4 x i64> %v, ptr align 8 %p, <4 x i1> %on)
  %bits = bitcast <4 x i1> %on to i4
  %r = zext i4 %bits to i8
  ret i8 %r
}

define i64 @clean_quotient(i32 %a, i32 %b) {
  %q = udiv i32 %a, %b
  %r = zext i32 %q to i64
  ret i64 %r
}

define i64 @clean_mask(<32 x i8> %a, <32 x i8> %b) {
  %c = icmp ult <32 x i8> %a, %b
  %q = bitcast <32 x i1> %c to i32
  %r = zext i32 %q to i64
  ret i64 %r
}

declare <4 x float> @mixed(i8 signext, <4 x float>, i64, double)

define <4 x float> @calls(i8 %a, <4 x float> %v, i64 %n, double %d) {
  %w = call <4 x float> @mixed(i8 signext %a, <4 x float> %v, i64 7, double %d)
  %r = tail call <4 x float> @mixed(i8 signext 1, <4 x float> %w, i64 %n, double %d)
  ret <4 x float> %r
}

define half @routine(double %d) {
  %r = fptrunc double %d to half
  ret half %r
}

define <7 x i8> @result_in_memory(<7 x i8> %v, i8 %x) {
  %r = insertelement <7 x i8> %v, i8 %x, i32 2
  ret <7 x i8> %r
}

; One load reads both of the last arguments.
define <2 x i64> @neighbours_on_the_stack([6 x i64] %registers, i64 %a, i64 %b) {
  %v = insertelement <2 x i64> poison, i64 %a, i32 0
  %r = insertelement <2 x i64> %v, i64 %b, i32 1
  ret <2 x i64> %r
}

define win64cc <4 x i32> @windows(i32 %a, float %x, <4 x i32> %v, i8 %c, i32 %last) {
  %bits = bitcast float %x to i32
  %sum = sub i32 %a, %last
  %w = insertelement <4 x i32> %v, i32 %bits, i32 1
  %r = insertelement <4 x i32> %w, i32 %sum, i32 2
  ret <4 x i32> %r
}

define i32 @blank_assembly(i32 %a, i32 %b) {
  %unused = call <2 x i64> asm sideeffect "nop", "=x,~{xmm1},~{rax},~{flags}"()
  %hidden = call i32 asm "", "=r,0"(i32 %a)
  %r = sub i32 %hidden, %b
  ret i32 %r
}

declare void @llvm.trap()

define i32 @trap(i32 %a) {
  %c = icmp eq i32 %a, 5
  br i1 %c, label %stop, label %end
stop:
  call void @llvm.trap()
  unreachable
end:
  ret i32 %a
}

define float @one_of_two_constants(i32 %a) {
  %c = icmp sgt i32 %a, 5
  %r = select i1 %c, float 2.0, float -3.0
  ret float %r
}
