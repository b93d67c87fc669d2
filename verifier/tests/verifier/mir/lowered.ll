; Functions that llc compiles correctly. Together they reach each kind of operand, modifier and convention.

define float @modifiers(float %a, float %b, float %c) {
  %n = fneg float %a
  %m = call float @llvm.fabs.f32(float %b)
  %r = call float @llvm.fma.f32(float %n, float %m, float %c)
  ret float %r
}

define double @select_double(double %a, double %b, i32 %x, i1 %c) {
  %t = icmp sgt i32 %x, -7
  %both = and i1 %t, %c
  %r = select i1 %both, double %a, double %b
  ret double %r
}

define <4 x i8> @shuffle_bytes(<4 x i8> %a, <4 x i8> %b) {
  %r = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 3, i32 4, i32 0, i32 6>
  ret <4 x i8> %r
}

define <4 x i16> @packed(<4 x i16> %a, <4 x i16> %b) {
  %s = shufflevector <4 x i16> %a, <4 x i16> %b, <4 x i32> <i32 1, i32 0, i32 6, i32 3>
  %r = add <4 x i16> %s, %b
  ret <4 x i16> %r
}

define i64 @wide(i64 %a, i64 %b) {
  %s = sub i64 %a, %b
  %r = lshr i64 %s, 3
  ret i64 %r
}

define signext i8 @extended(i8 zeroext %a, i16 signext %b) {
  %t = trunc i16 %b to i8
  %r = call i8 @llvm.smax.i8(i8 %a, i8 %t)
  ret i8 %r
}

define i32 @fields(i32 %a, i32 %b) {
  %s = lshr i32 %a, 8
  %f = and i32 %s, 255
  %z = call i32 @llvm.ctlz.i32(i32 %b, i1 false)
  %w = call i32 @llvm.bswap.i32(i32 %b)
  %o = xor i32 %f, %z
  %r = call i32 @llvm.fshr.i32(i32 %o, i32 %w, i32 5)
  ret i32 %r
}

define { i32, i1 } @overflow(i32 %a, i32 %b) {
  %r = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  ret { i32, i1 } %r
}

define i32 @saturate(i32 %a, i32 %b) {
  %r = call i32 @llvm.usub.sat.i32(i32 %a, i32 %b)
  ret i32 %r
}

define float @least(float %a, float %b) {
  %r = call nnan float @llvm.minnum.f32(float %a, float %b)
  ret float %r
}

declare float @llvm.minnum.f32(float, float)
declare float @llvm.fabs.f32(float)
declare float @llvm.fma.f32(float, float, float)
declare i8 @llvm.smax.i8(i8, i8)
declare i32 @llvm.ctlz.i32(i32, i1)
declare i32 @llvm.bswap.i32(i32)
declare i32 @llvm.fshr.i32(i32, i32, i32)
declare i32 @llvm.usub.sat.i32(i32, i32)
declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
