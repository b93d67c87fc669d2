; For llc to select the instructions of SVE2 and later from.

define <vscale x 4 x i32> @dot(<vscale x 4 x i32> noundef %a, <vscale x 16 x i8> noundef %b, <vscale x 16 x i8> noundef %c) vscale_range(1,1) {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.udot.nxv4i32(<vscale x 4 x i32> %a, <vscale x 16 x i8> %b, <vscale x 16 x i8> %c)
  ret <vscale x 4 x i32> %r
}

define <vscale x 4 x i32> @dot_of_lane(<vscale x 4 x i32> noundef %a, <vscale x 16 x i8> noundef %b, <vscale x 16 x i8> noundef %c) vscale_range(1,1) {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.sdot.lane.nxv4i32(<vscale x 4 x i32> %a, <vscale x 16 x i8> %b, <vscale x 16 x i8> %c, i32 1)
  ret <vscale x 4 x i32> %r
}

define <vscale x 4 x float> @widening(<vscale x 4 x float> noundef %a, <vscale x 8 x half> noundef %b, <vscale x 8 x half> noundef %c) vscale_range(1,1) {
  %r = call <vscale x 4 x float> @llvm.aarch64.sve.fmlalb.nxv4f32(<vscale x 4 x float> %a, <vscale x 8 x half> %b, <vscale x 8 x half> %c)
  ret <vscale x 4 x float> %r
}

define <vscale x 4 x float> @widening_of_lane(<vscale x 4 x float> noundef %a, <vscale x 8 x half> noundef %b, <vscale x 8 x half> noundef %c) vscale_range(1,1) {
  %r = call <vscale x 4 x float> @llvm.aarch64.sve.fmlalt.lane.nxv4f32(<vscale x 4 x float> %a, <vscale x 8 x half> %b, <vscale x 8 x half> %c, i32 1)
  ret <vscale x 4 x float> %r
}

define <vscale x 16 x i8> @bytes(<vscale x 16 x i8> noundef %a, <vscale x 16 x i8> noundef %b, <vscale x 16 x i8> noundef %c) vscale_range(1,1) {
  %r = call <vscale x 16 x i8> @llvm.aarch64.sve.mla.u.nxv16i8(<vscale x 16 x i1> splat (i1 true), <vscale x 16 x i8> %a, <vscale x 16 x i8> %b, <vscale x 16 x i8> %c)
  ret <vscale x 16 x i8> %r
}

define <vscale x 4 x i32> @zeroing(<vscale x 4 x i1> noundef %a, <vscale x 4 x i32> noundef %b) vscale_range(1,1) {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.neg.nxv4i32(<vscale x 4 x i32> zeroinitializer, <vscale x 4 x i1> %a, <vscale x 4 x i32> %b)
  ret <vscale x 4 x i32> %r
}
