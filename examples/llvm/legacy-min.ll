; LLVM 19 and 22 miscompile this for AMDGPU tahiti.

define float @f(float %x) {
  %below = fcmp olt float %x, 2.0
  %r = select i1 %below, float %x, float -2.0
  ret float %r
}
