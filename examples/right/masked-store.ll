; A masked store may be split in two.

define void @src(<4 x i32> %v, ptr %p, <4 x i1> %m) {
  call void @llvm.masked.store(<4 x i32> %v, ptr align 4 %p, <4 x i1> %m)
  ret void
}

define void @tgt(<4 x i32> %v, ptr %p, <4 x i1> %m) {
  %v.low = shufflevector <4 x i32> %v, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
  %v.high = shufflevector <4 x i32> %v, <4 x i32> poison, <2 x i32> <i32 2, i32 3>
  %m.low = shufflevector <4 x i1> %m, <4 x i1> poison, <2 x i32> <i32 0, i32 1>
  %m.high = shufflevector <4 x i1> %m, <4 x i1> poison, <2 x i32> <i32 2, i32 3>
  %p.high = getelementptr i32, ptr %p, i64 2
  call void @llvm.masked.store(<2 x i32> %v.low, ptr align 4 %p, <2 x i1> %m.low)
  call void @llvm.masked.store(<2 x i32> %v.high, ptr align 4 %p.high, <2 x i1> %m.high)
  ret void
}
