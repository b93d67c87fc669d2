; expect: proved
define <2 x i8> @src1(<2 x i8> %x, <2 x i8> %y, <2 x i1> %m, i32 %n) {
  %r = call <2 x i8> @llvm.vp.add.v2i8(<2 x i8> %x, <2 x i8> %y, <2 x i1> %m, i32 %n)
  ret <2 x i8> %r
}
define <2 x i8> @tgt1(<2 x i8> %x, <2 x i8> %y, <2 x i1> %m, i32 %n) {
  %r = add <2 x i8> %y, %x
  ret <2 x i8> %r
}

define float @src2(float %x, float %y) strictfp {
  %a = call float @llvm.experimental.constrained.fadd.f32(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %b = call float @llvm.experimental.constrained.fmul.f32(float 2.0, float 3.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %r = call float @llvm.experimental.constrained.fdiv.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}
define float @tgt2(float %x, float %y) strictfp {
  %a = call float @llvm.experimental.constrained.fadd.f32(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %r = call float @llvm.experimental.constrained.fdiv.f32(float %a, float 6.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}

define half @src3(half %x) strictfp {
  %r = call half @llvm.experimental.constrained.fadd.f16(half %x, half -0.0, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  ret half %r
}
define half @tgt3(half %x) strictfp {
  ret half %x
}

define float @src4() strictfp {
  %r = call float @llvm.experimental.constrained.sqrt.f32(float 2.0, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt4() strictfp {
  ret float 0x3FF6A09E80000000
}

define float @src5() strictfp {
  %r = call float @llvm.experimental.constrained.sqrt.f32(float 5.0, metadata !"round.towardzero", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt5() strictfp {
  ret float 0x4001E37780000000
}

; Rounding down, +0 and -0 add up to -0.
; expect: refuted: value
define half @src6(half %x) strictfp {
  %r = call half @llvm.experimental.constrained.fadd.f16(half %x, half -0.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret half %r
}
define half @tgt6(half %x) strictfp {
  ret half %x
}

; expect: refuted: new undefined behaviour
define <2 x i8> @src7(<2 x i8> %x, <2 x i8> %y, <2 x i1> %m) {
  %r = call <2 x i8> @llvm.vp.udiv.v2i8(<2 x i8> %x, <2 x i8> %y, <2 x i1> %m, i32 2)
  ret <2 x i8> %r
}
define <2 x i8> @tgt7(<2 x i8> %x, <2 x i8> %y, <2 x i1> %m) {
  %r = udiv <2 x i8> %x, %y
  ret <2 x i8> %r
}

; Dropped, added, and moved out of a branch.
; expect: unknown: the answer depends on which floating-point exceptions
define void @src8(float %x) strictfp {
  %r = call float @llvm.experimental.constrained.sqrt.f32(float %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}
define void @tgt8(float %x) strictfp {
  ret void
}

define void @src9(float %x) strictfp {
  ret void
}
define void @tgt9(float %x) strictfp {
  %r = fdiv float 1.0, %x
  ret void
}

define void @src10(float %x, i1 %c) strictfp {
  br i1 %c, label %then, label %end
then:
  %r = call i32 @llvm.experimental.constrained.fptosi.i32.f32(float %x, metadata !"fpexcept.strict") strictfp
  br label %end
end:
  ret void
}
define void @tgt10(float %x, i1 %c) strictfp {
  %r = call i32 @llvm.experimental.constrained.fptosi.i32.f32(float %x, metadata !"fpexcept.strict") strictfp
  ret void
}

; The callee may set another mode.
; expect: unknown: the answer depends on which rounding mode a call leaves
declare void @other()
define half @src11(half %x) strictfp {
  call void @other() strictfp
  %r = call half @llvm.experimental.constrained.rint.f16(half %x, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret half %r
}
define half @tgt11(half %x) strictfp {
  %r = call half @llvm.experimental.constrained.rint.f16(half %x, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  call void @other() strictfp
  ret half %r
}

; A function that is not modelled may pass poison on.
; expect: unknown: the answer depends on what @opaque does
declare i8 @opaque(i8) memory(none) willreturn nounwind
define i8 @src12() {
  %r = call i8 @opaque(i8 poison)
  ret i8 %r
}
define i8 @tgt12() {
  ret i8 poison
}
