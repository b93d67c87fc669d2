define void @src(<8 x i32> noundef %v, ptr noundef %p, i8 noundef %k) {
  %a = call <8 x i32> @llvm.smin.v8i32(<8 x i32> %v, <8 x i32> splat (i32 32767))
  %b = call <8 x i32> @llvm.smax.v8i32(<8 x i32> %a, <8 x i32> splat (i32 -32768))
  %t = trunc <8 x i32> %b to <8 x i16>
  %m = bitcast i8 %k to <8 x i1>
  call void @llvm.masked.store.v8i16.p0(<8 x i16> %t, ptr align 1 %p, <8 x i1> %m)
  ret void
}

define void @tgt(<8 x i32> noundef %v, ptr noundef %p, i8 noundef %k) {
  call void @llvm.x86.avx512.mask.pmovs.dw.mem.256(ptr %p, <8 x i32> %v, i8 %k)
  ret void
}
