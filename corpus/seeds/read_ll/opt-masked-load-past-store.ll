declare <4 x i32> @llvm.masked.load.v4i32.p0v4i32(<4 x i32>*, i32, <4 x i1>, <4 x i32>)
define <4 x i32> @f(<4 x i32>* %p, <4 x i32> %key) {
  %on = icmp slt <4 x i32> %key, zeroinitializer
  %before = call <4 x i32> @llvm.masked.load.v4i32.p0v4i32(<4 x i32>* %p, i32 4, <4 x i1> %on, <4 x i32> zeroinitializer)
  store <4 x i32> <i32 9, i32 9, i32 9, i32 9>, <4 x i32>* %p, align 4
  %r = select <4 x i1> %on, <4 x i32> %before, <4 x i32> %key
  ret <4 x i32> %r
}
