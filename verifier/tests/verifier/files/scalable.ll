; expect: proved
define <vscale x 2 x i8> @src1(<vscale x 2 x i8> %x) vscale_range(1,16) {
  %a = call <vscale x 2 x i8> @llvm.vector.reverse.nxv2i8(<vscale x 2 x i8> %x)
  %b = add <vscale x 2 x i8> %a, splat (i8 3)
  %r = call <vscale x 2 x i8> @llvm.vector.reverse.nxv2i8(<vscale x 2 x i8> %b)
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt1(<vscale x 2 x i8> %x) vscale_range(1,16) {
  %r = add <vscale x 2 x i8> %x, shufflevector (<vscale x 2 x i8> insertelement (<vscale x 2 x i8> poison, i8 3, i32 0), <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer)
  ret <vscale x 2 x i8> %r
}

define i64 @src2(ptr %p) vscale_range(2,8) {
  %q = getelementptr <vscale x 4 x i32>, ptr null, i64 3
  %r = ptrtoint ptr %q to i64
  ret i64 %r
}
define i64 @tgt2(ptr %p) vscale_range(2,8) {
  %v = call i64 @llvm.vscale.i64()
  %r = mul i64 %v, 48
  ret i64 %r
}

define i8 @src3(<vscale x 4 x i8> %x) vscale_range(1,4) {
  %slot = alloca <vscale x 4 x i8>
  store <vscale x 4 x i8> %x, ptr %slot
  %high = getelementptr <vscale x 2 x i8>, ptr %slot, i64 1
  %r = load i8, ptr %high
  ret i8 %r
}
define i8 @tgt3(<vscale x 4 x i8> %x) vscale_range(1,4) {
  %high = call <vscale x 2 x i8> @llvm.vector.extract.nxv2i8.nxv4i8(<vscale x 4 x i8> %x, i64 2)
  %r = extractelement <vscale x 2 x i8> %high, i64 0
  ret i8 %r
}

; expect: tested: no failure on any input, at vscale 1, 2, 4
define <vscale x 8 x i8> @same(<vscale x 8 x i8> %x) {
  ret <vscale x 8 x i8> %x
}
define <vscale x 8 x i8> @calls_it(<vscale x 8 x i8> %x) {
  %r = call <vscale x 8 x i8> @same(<vscale x 8 x i8> %x)
  ret <vscale x 8 x i8> %r
}

; These hold at the shortest length only.
; expect: refuted: value
define i8 @src5(<vscale x 2 x i8> %x) vscale_range(1,2) {
  %a = call <vscale x 2 x i8> @llvm.vector.reverse.nxv2i8(<vscale x 2 x i8> %x)
  %r = extractelement <vscale x 2 x i8> %a, i64 0
  ret i8 %r
}
define i8 @tgt5(<vscale x 2 x i8> %x) vscale_range(1,2) {
  %r = extractelement <vscale x 2 x i8> %x, i64 1
  ret i8 %r
}

define i32 @src6() {
  ret i32 1
}
define i32 @tgt6() {
  %r = call i32 @llvm.vscale.i32()
  ret i32 %r
}

; A fixed part past the end of a short vector is poison.
; expect: refuted: more poison
define <2 x i8> @src7(<vscale x 2 x i8> %x) vscale_range(1,2) {
  ret <2 x i8> zeroinitializer
}
define <2 x i8> @tgt7(<vscale x 2 x i8> %x) vscale_range(1,2) {
  %r = call <2 x i8> @llvm.vector.extract.v2i8.nxv2i8(<vscale x 2 x i8> zeroinitializer, i64 2)
  ret <2 x i8> %r
}

; expect: unsupported: a splice to the left or right --release 19
define <2 x i8> @src8(<2 x i8> %x) {
  %r = call <2 x i8> @llvm.vector.splice.right.v2i8(<2 x i8> %x, <2 x i8> %x, i32 0)
  ret <2 x i8> %r
}
define <2 x i8> @tgt8(<2 x i8> %x) {
  ret <2 x i8> %x
}
