; RUN: llc -mtriple=x86_64-linux-gnu %s -o /dev/null

define float @f(float %v) {
  %r = call float @llvm.canonicalize.f32(float %v)
  ret float %r
}

declare float @llvm.canonicalize.f32(float)
