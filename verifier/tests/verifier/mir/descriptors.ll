define amdgpu_ps <4 x float> @sample(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %a, float %b, float %c) {
  %v = call <4 x float> @llvm.amdgcn.image.sample.c.2darray.v4f32.f32(i32 15, float %a, float %b, float %c, float %a, <8 x i32> %image, <4 x i32> %sampler, i1 true, i32 0, i32 3)
  ret <4 x float> %v
}

define amdgpu_ps float @one_component(<8 x i32> inreg %image, i32 %x, i32 %y) {
  %v = call <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32(i32 15, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  %r = extractelement <4 x float> %v, i32 2
  ret float %r
}

define amdgpu_ps float @may_fail(<8 x i32> inreg %image, i32 %x) {
  %v = call {<2 x float>, i32} @llvm.amdgcn.image.load.1d.sl_v2f32i32s.i32(i32 5, i32 %x, <8 x i32> %image, i32 1, i32 2)
  %status = extractvalue {<2 x float>, i32} %v, 1
  %r = bitcast i32 %status to float
  ret float %r
}

define amdgpu_ps float @writes(<8 x i32> inreg %image, i32 %x, i32 %y, <4 x half> %texel) {
  call void @llvm.amdgcn.image.store.3d.v4f16.i32(<4 x half> %texel, i32 15, i32 %x, i32 %y, i32 %x, <8 x i32> %image, i32 0, i32 1)
  %old = call i32 @llvm.amdgcn.image.atomic.cmpswap.1d.i32.i32(i32 %x, i32 %y, i32 7, <8 x i32> %image, i32 0, i32 2)
  %r = bitcast i32 %old to float
  ret float %r
}

define amdgpu_ps float @buffers(<4 x i32> inreg %buffer, i32 inreg %base, i32 %index, i32 %at) {
  %next = add i32 %at, 12
  %v = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %buffer, i32 %index, i32 %next, i32 %base, i32 22, i32 1)
  %old = call i32 @llvm.amdgcn.raw.buffer.atomic.cmpswap.i32(i32 %v, i32 %index, <4 x i32> %buffer, i32 8, i32 0, i32 2)
  %byte = trunc i32 %old to i8
  call void @llvm.amdgcn.raw.buffer.store.i8(i8 %byte, <4 x i32> %buffer, i32 %at, i32 %base, i32 1)
  %r = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 16, i32 0)
  ret float %r
}

define amdgpu_ps void @export(float %a, float %b) {
  %s = call float @llvm.amdgcn.sin.f32(float %a)
  call void @llvm.amdgcn.exp.f32(i32 1, i32 15, float %s, float %b, float %a, float 1.0, i1 true, i1 false)
  ret void
}

declare <4 x float> @llvm.amdgcn.image.sample.c.2darray.v4f32.f32(i32, float, float, float, float, <8 x i32>, <4 x i32>, i1, i32, i32) convergent #0
declare <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32(i32, i32, i32, <8 x i32>, i32, i32) #0
declare {<2 x float>, i32} @llvm.amdgcn.image.load.1d.sl_v2f32i32s.i32(i32, i32, <8 x i32>, i32, i32) #0
declare void @llvm.amdgcn.image.store.3d.v4f16.i32(<4 x half>, i32, i32, i32, i32, <8 x i32>, i32, i32)
declare i32 @llvm.amdgcn.image.atomic.cmpswap.1d.i32.i32(i32, i32, i32, <8 x i32>, i32, i32)
declare i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32>, i32, i32, i32, i32, i32) #0
declare i32 @llvm.amdgcn.raw.buffer.atomic.cmpswap.i32(i32, i32, <4 x i32>, i32, i32, i32)
declare void @llvm.amdgcn.raw.buffer.store.i8(i8, <4 x i32>, i32, i32, i32)
declare float @llvm.amdgcn.s.buffer.load.f32(<4 x i32>, i32, i32) #1
declare float @llvm.amdgcn.sin.f32(float) speculatable #1
declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)

attributes #0 = { nounwind willreturn readonly }
attributes #1 = { nounwind willreturn readnone }
