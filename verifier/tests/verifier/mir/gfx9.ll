; As lowered.ll, for gfx9. The inputs are narrow, which keeps the proofs quick.

define half @clamp(half %a) {
  %s = call half @llvm.floor.f16(half %a)
  %low = call nsz half @llvm.maxnum.f16(half %s, half 0.0)
  %r = call nsz half @llvm.minnum.f16(half %low, half 1.0)
  ret half %r
}

define amdgpu_vs float @omod(i32 %a) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %b = and i32 %a, 3
  %s = uitofp i32 %b to float
  %r = fmul nsz float %s, 2.0
  ret float %r
}

define <2 x half> @packed_negation(<2 x half> %a, <2 x half> %b) {
  %n = fneg <2 x half> %a
  %s = shufflevector <2 x half> %b, <2 x half> undef, <2 x i32> <i32 1, i32 0>
  %r = fmul <2 x half> %n, %s
  ret <2 x half> %r
}

declare half @llvm.floor.f16(half)
declare half @llvm.minnum.f16(half, half)
declare half @llvm.maxnum.f16(half, half)
