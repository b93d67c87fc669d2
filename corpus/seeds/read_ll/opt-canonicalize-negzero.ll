declare float @llvm.canonicalize.f32(float)
declare i1 @llvm.is.fpclass.f32(float, i32)
define i1 @f(float %x) "denormal-fp-math"="positive-zero,positive-zero" {
  %canon = call float @llvm.canonicalize.f32(float %x)
  %negzero = call i1 @llvm.is.fpclass.f32(float %canon, i32 32)
  ret i1 %negzero
}
