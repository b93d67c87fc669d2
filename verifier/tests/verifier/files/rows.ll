; What target intrinsics ignore, flush and read once.

; Fixed point to half is flushed under FZ16.
; expect: refuted: value --target aarch64
define <4 x half> @src_fz16() "denormal-fp-math"="preserve-sign" {
  ret <4 x half> splat (half 0xH0100)
}
define <4 x half> @tgt_fz16() "denormal-fp-math"="preserve-sign" {
  %r = call <4 x half> @llvm.aarch64.neon.vcvtfxs2fp.v4f16.v4i16(<4 x i16> splat (i16 1), i32 16)
  ret <4 x half> %r
}

; Poison in a lane that is off is not read.
; expect: refuted: value
define i1 @src_ptest() vscale_range(1,1) {
  %g = call <vscale x 2 x i1> @llvm.aarch64.sve.ptrue.nxv2i1(i32 1)
  %p = insertelement <vscale x 2 x i1> poison, i1 true, i64 0
  %r = call i1 @llvm.aarch64.sve.ptest.any.nxv2i1(<vscale x 2 x i1> %g, <vscale x 2 x i1> %p)
  ret i1 %r
}
define i1 @tgt_ptest() vscale_range(1,1) {
  ret i1 false
}

; Nor is it counted.
; expect: refuted: value
define i64 @src_cntp() vscale_range(1,1) {
  %g = call <vscale x 2 x i1> @llvm.aarch64.sve.ptrue.nxv2i1(i32 1)
  %p = insertelement <vscale x 2 x i1> poison, i1 true, i64 0
  %r = call i64 @llvm.aarch64.sve.cntp.nxv2i1(<vscale x 2 x i1> %g, <vscale x 2 x i1> %p)
  ret i64 %r
}
define i64 @tgt_cntp() vscale_range(1,1) {
  ret i64 7
}

; Nor does it break.
; expect: refuted: value
define i1 @src_brk() vscale_range(1,1) {
  %on = insertelement <vscale x 16 x i1> splat (i1 true), i1 false, i64 0
  %p = insertelement <vscale x 16 x i1> zeroinitializer, i1 poison, i64 0
  %all = call <vscale x 16 x i1> @llvm.aarch64.sve.brkb.z.nxv16i1(<vscale x 16 x i1> %on, <vscale x 16 x i1> %p)
  %r = extractelement <vscale x 16 x i1> %all, i64 1
  ret i1 %r
}
define i1 @tgt_brk() vscale_range(1,1) {
  ret i1 false
}

; Kept lanes have their own poison.
; expect: refuted: value
define half @src_keep(half noundef %x) vscale_range(1,1) {
  %k = insertelement <vscale x 8 x half> poison, half %x, i64 0
  %r = call <vscale x 8 x half> @llvm.aarch64.sve.fcvt.f16f32(<vscale x 8 x half> %k, <vscale x 4 x i1> zeroinitializer, <vscale x 4 x float> zeroinitializer)
  %e = extractelement <vscale x 8 x half> %r, i64 0
  ret half %e
}
define half @tgt_keep(half noundef %x) vscale_range(1,1) {
  ret half 42.0
}

; So do the bits of a predicate that move together.
; expect: refuted: value
define i1 @src_groups() vscale_range(1,1) {
  %p = insertelement <vscale x 16 x i1> poison, i1 true, i64 14
  %all = call <vscale x 16 x i1> @llvm.aarch64.sve.rev.b16(<vscale x 16 x i1> %p)
  %r = extractelement <vscale x 16 x i1> %all, i64 0
  ret i1 %r
}
define i1 @tgt_groups() vscale_range(1,1) {
  ret i1 false
}

; A call may change the rounding mode.
; expect: unsupported: sve_frinti under strictfp
declare void @g()
define <vscale x 4 x float> @src_frinti(<vscale x 4 x float> noundef %a, <vscale x 4 x i1> noundef %p) strictfp vscale_range(1,1) {
  %r = call <vscale x 4 x float> @llvm.aarch64.sve.frinti.nxv4f32(<vscale x 4 x float> %a, <vscale x 4 x i1> %p, <vscale x 4 x float> %a) strictfp
  call void @g() strictfp
  %s = call <vscale x 4 x float> @llvm.aarch64.sve.frinti.nxv4f32(<vscale x 4 x float> %a, <vscale x 4 x i1> %p, <vscale x 4 x float> %a) strictfp
  ret <vscale x 4 x float> %s
}
define <vscale x 4 x float> @tgt_frinti(<vscale x 4 x float> noundef %a, <vscale x 4 x i1> noundef %p) strictfp vscale_range(1,1) {
  %r = call <vscale x 4 x float> @llvm.aarch64.sve.frinti.nxv4f32(<vscale x 4 x float> %a, <vscale x 4 x i1> %p, <vscale x 4 x float> %a) strictfp
  call void @g() strictfp
  %s = call <vscale x 4 x float> @llvm.aarch64.sve.frinti.nxv4f32(<vscale x 4 x float> %a, <vscale x 4 x i1> %p, <vscale x 4 x float> %a) strictfp
  ret <vscale x 4 x float> %r
}

; On x86 too.
; expect: unsupported: cvt
define <4 x i32> @src_cvt(<4 x float> noundef %a) strictfp {
  %r = call <4 x i32> @llvm.x86.sse2.cvtps2dq(<4 x float> %a) strictfp
  call void @g() strictfp
  %s = call <4 x i32> @llvm.x86.sse2.cvtps2dq(<4 x float> %a) strictfp
  ret <4 x i32> %s
}
define <4 x i32> @tgt_cvt(<4 x float> noundef %a) strictfp {
  %r = call <4 x i32> @llvm.x86.sse2.cvtps2dq(<4 x float> %a) strictfp
  call void @g() strictfp
  %s = call <4 x i32> @llvm.x86.sse2.cvtps2dq(<4 x float> %a) strictfp
  ret <4 x i32> %r
}

; And on AMDGPU.
; expect: unsupported: fmul_legacy under strictfp
define float @src_legacy(float noundef %a) strictfp {
  %r = call float @llvm.amdgcn.fmul.legacy(float %a, float %a) strictfp
  call void @g() strictfp
  %s = call float @llvm.amdgcn.fmul.legacy(float %a, float %a) strictfp
  ret float %s
}
define float @tgt_legacy(float noundef %a) strictfp {
  %r = call float @llvm.amdgcn.fmul.legacy(float %a, float %a) strictfp
  call void @g() strictfp
  %s = call float @llvm.amdgcn.fmul.legacy(float %a, float %a) strictfp
  ret float %r
}

; A row that rounds nothing is the same in every mode.
; expect: proved
define <4 x float> @src_move(<4 x float> noundef %a) strictfp {
  %r = call <4 x float> @llvm.x86.avx.vpermilvar.ps(<4 x float> %a, <4 x i32> zeroinitializer) strictfp
  call void @g() strictfp
  %s = call <4 x float> @llvm.x86.avx.vpermilvar.ps(<4 x float> %a, <4 x i32> zeroinitializer) strictfp
  ret <4 x float> %s
}
define <4 x float> @tgt_move(<4 x float> noundef %a) strictfp {
  %r = call <4 x float> @llvm.x86.avx.vpermilvar.ps(<4 x float> %a, <4 x i32> zeroinitializer) strictfp
  call void @g() strictfp
  %s = call <4 x float> @llvm.x86.avx.vpermilvar.ps(<4 x float> %a, <4 x i32> zeroinitializer) strictfp
  ret <4 x float> %r
}

; A series has one start.
; expect: refuted: value
define i64 @src_index() vscale_range(1,1) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.index.nxv2i64(i64 undef, i64 1)
  %f = freeze <vscale x 2 x i64> %r
  %a = extractelement <vscale x 2 x i64> %f, i64 0
  %b = extractelement <vscale x 2 x i64> %f, i64 1
  %d = sub i64 %b, %a
  ret i64 %d
}
define i64 @tgt_index() vscale_range(1,1) {
  ret i64 42
}

; A row that only moves lanes is a shuffle.
; expect: proved
define <vscale x 2 x i64> @src_splat(i64 %x) vscale_range(1,1) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.dup.x.nxv2i64(i64 %x)
  ret <vscale x 2 x i64> %r
}
define <vscale x 2 x i64> @tgt_splat(i64 %x) vscale_range(1,1) {
  %first = insertelement <vscale x 2 x i64> poison, i64 %x, i64 0
  %r = shufflevector <vscale x 2 x i64> %first, <vscale x 2 x i64> poison, <vscale x 2 x i32> zeroinitializer
  ret <vscale x 2 x i64> %r
}
