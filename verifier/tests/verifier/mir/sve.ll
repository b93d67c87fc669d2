; For llc to select SVE's instructions from.

define <vscale x 2 x i32> @unpacked(<vscale x 2 x i32> %x, <vscale x 2 x i32> %y, <vscale x 2 x i1> %on) {
  %less = icmp slt <vscale x 2 x i32> %x, %y
  %both = and <vscale x 2 x i1> %less, %on
  %r = select <vscale x 2 x i1> %both, <vscale x 2 x i32> %x, <vscale x 2 x i32> %y
  ret <vscale x 2 x i32> %r
}

define <vscale x 2 x i64> @loaded(ptr %p, <vscale x 2 x i1> %on) vscale_range(1,2) {
  %narrow = call <vscale x 2 x i16> @llvm.aarch64.sve.ld1.nxv2i16(<vscale x 2 x i1> %on, ptr %p)
  %r = sext <vscale x 2 x i16> %narrow to <vscale x 2 x i64>
  ret <vscale x 2 x i64> %r
}

define <vscale x 2 x i64> @replicated(ptr %p) vscale_range(1,2) {
  %word = load i32, ptr %p
  %long = sext i32 %word to i64
  %first = insertelement <vscale x 2 x i64> poison, i64 %long, i64 0
  %r = shufflevector <vscale x 2 x i64> %first, <vscale x 2 x i64> poison, <vscale x 2 x i32> zeroinitializer
  ret <vscale x 2 x i64> %r
}

define <2 x i64> @fixed(<2 x i64> %x, <2 x i64> %y) {
  %r = mul <2 x i64> %x, %y
  ret <2 x i64> %r
}

declare <vscale x 2 x i16> @llvm.aarch64.sve.ld1.nxv2i16(<vscale x 2 x i1>, ptr)
