define float @root(float %a) {
  %r = call float @llvm.sqrt.f32(float %a)
  ret float %r
}

define float @flushing_root(float %a) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %n = fneg float %a
  %r = call float @llvm.sqrt.f32(float %n)
  ret float %r
}

declare float @llvm.sqrt.f32(float)
