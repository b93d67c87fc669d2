define void @src(<4 x i32> %v, ptr noundef %p, <4 x i1> noundef %m) {
  call void @llvm.masked.compressstore.v4i32(<4 x i32> %v, ptr %p, <4 x i1> %m)
  ret void
}

define void @tgt(<4 x i32> %v, ptr noundef %p, <4 x i1> noundef %m) {
  %v0 = shufflevector <4 x i32> %v, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
  %v1 = shufflevector <4 x i32> %v, <4 x i32> poison, <2 x i32> <i32 2, i32 3>
  %m0 = shufflevector <4 x i1> %m, <4 x i1> poison, <2 x i32> <i32 0, i32 1>
  %m1 = shufflevector <4 x i1> %m, <4 x i1> poison, <2 x i32> <i32 2, i32 3>
  %bits = bitcast <2 x i1> %m0 to i2
  %count = call i2 @llvm.ctpop.i2(i2 %bits)
  %n = zext i2 %count to i64
  %q = getelementptr i32, ptr %p, i64 %n
  call void @llvm.masked.compressstore.v2i32(<2 x i32> %v0, ptr %p, <2 x i1> %m0)
  call void @llvm.masked.compressstore.v2i32(<2 x i32> %v1, ptr %q, <2 x i1> %m1)
  ret void
}
