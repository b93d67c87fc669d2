define <3 x i5> @odd_lanes(<3 x i5> %x, <3 x i1> %keep, i1 zeroext %flip) {
  %kept = select <3 x i1> %keep, <3 x i5> %x, <3 x i5> <i5 1, i5 2, i5 3>
  %r = select i1 %flip, <3 x i5> zeroinitializer, <3 x i5> %kept
  ret <3 x i5> %r
}

define signext i8 @extended(i8 signext %x, i16 zeroext %y) {
  %wide = sext i8 %x to i16
  %less = icmp slt i16 %wide, %y
  %r = sext i1 %less to i8
  ret i8 %r
}

define i200 @wide(i200 %x, i128 %y, i128 %z) {
  %quotient = sdiv i128 %y, %z
  %wide = sext i128 %quotient to i200
  %r = sub i200 %x, %wide
  ret i200 %r
}

define { <2 x i32>, <2 x i1> } @aggregate(<2 x i32> %x, [2 x <2 x i32>] %pair) {
  %y = extractvalue [2 x <2 x i32>] %pair, 1
  %r = call { <2 x i32>, <2 x i1> } @llvm.sadd.with.overflow.v2i32(<2 x i32> %x, <2 x i32> %y)
  ret { <2 x i32>, <2 x i1> } %r
}

define <16 x i8> @byte_order(<4 x i32> %x) {
  %r = bitcast <4 x i32> %x to <16 x i8>
  ret <16 x i8> %r
}

define ptr @memory(ptr %from, ptr %to, <4 x i1> %on) {
  %v = load <4 x i32>, ptr %from, align 16
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %v, ptr %to, i32 4, <4 x i1> %on)
  %r = getelementptr i8, ptr %to, i64 3
  ret ptr %r
}

; Only a run in the flushing mode gives the zero that this requires.
define float @flushing(float %x) "denormal-fp-math"="preserve-sign" {
  %r = call float @llvm.canonicalize.f32(float %x)
  ret float %r
}

define float @not_flushing(float %x, float %y) {
  %r = fmul float %x, %y
  ret float %r
}

define half @library(double %x, double %y, bfloat %z) {
  %rest = frem double %x, %y
  %wide = fpext bfloat %z to double
  %whole = call double @llvm.round.f64(double %wide)
  %sum = call double @llvm.fma.f64(double %rest, double %y, double %whole)
  %r = fptrunc double %sum to half
  ret half %r
}

define { double, i32 } @parts(double %x, i32 %n) {
  %scaled = call double @llvm.ldexp.f64.i32(double %x, i32 %n)
  %r = call { double, i32 } @llvm.frexp.f64.i32(double %scaled)
  ret { double, i32 } %r
}
