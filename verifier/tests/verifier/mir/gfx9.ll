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

define i32 @older_mad_clears_the_upper_half(i16 %a, i16 %b, i16 %c) {
  %m = mul i16 %a, %b
  %s = add i16 %m, %c
  %r = zext i16 %s to i32
  ret i32 %r
}

define signext i48 @extended_to_64_bits(i48 zeroext %x) {
  ret i48 %x
}

define <2 x half> @pack(half %a, half %b) "denormal-fp-math"="preserve-sign" {
  %u = insertelement <2 x half> poison, half %a, i32 0
  %v = insertelement <2 x half> %u, half %b, i32 1
  ret <2 x half> %v
}

declare half @llvm.floor.f16(half)
declare half @llvm.minnum.f16(half, half)
declare half @llvm.maxnum.f16(half, half)
