; expect: proved
define i8 @src_first_lane_is_read(ptr noundef %p) {
  %l = call {<2 x i8>, i32} @llvm.vp.load.ff.v2i8.p0(ptr align 1 %p, <2 x i1> splat (i1 true), i32 2)
  %v = extractvalue {<2 x i8>, i32} %l, 0
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}
define i8 @tgt_first_lane_is_read(ptr noundef %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

define i32 @src_one_lane_may_be_all(ptr noundef %p) {
  %l = call {<2 x i8>, i32} @llvm.vp.load.ff.v2i8.p0(ptr align 1 %p, <2 x i1> splat (i1 true), i32 2)
  %r = extractvalue {<2 x i8>, i32} %l, 1
  ret i32 %r
}
define i32 @tgt_one_lane_may_be_all(ptr noundef %p) {
  ret i32 1
}

; expect: refuted: value
define i32 @src_no_lane_is_too_few(ptr noundef %p) {
  %l = call {<2 x i8>, i32} @llvm.vp.load.ff.v2i8.p0(ptr align 1 %p, <2 x i1> splat (i1 true), i32 2)
  %r = extractvalue {<2 x i8>, i32} %l, 1
  ret i32 %r
}
define i32 @tgt_no_lane_is_too_few(ptr noundef %p) {
  ret i32 0
}

; expect: refuted: new undefined
define <2 x i8> @src_second_lane_may_be_missing(ptr noundef %p) {
  %l = call {<2 x i8>, i32} @llvm.vp.load.ff.v2i8.p0(ptr align 1 %p, <2 x i1> splat (i1 true), i32 2)
  %r = extractvalue {<2 x i8>, i32} %l, 0
  ret <2 x i8> %r
}
define <2 x i8> @tgt_second_lane_may_be_missing(ptr noundef %p) {
  %r = load <2 x i8>, ptr %p, align 1
  ret <2 x i8> %r
}

; expect: refuted: more poison
define <2 x i8> @src_it_may_stop_early(ptr noundef %p) {
  %r = load <2 x i8>, ptr %p, align 1
  ret <2 x i8> %r
}
define <2 x i8> @tgt_it_may_stop_early(ptr noundef %p) {
  %l = call {<2 x i8>, i32} @llvm.vp.load.ff.v2i8.p0(ptr align 1 %p, <2 x i1> splat (i1 true), i32 2)
  %r = extractvalue {<2 x i8>, i32} %l, 0
  ret <2 x i8> %r
}

; expect: proved
define <2 x float> @src_partial_sums_by_lane(<2 x float> noundef %a, <2 x float> noundef %b) {
  %s = call nnan <2 x float> @llvm.vector.partial.reduce.fadd.v2f32.v2f32(<2 x float> %a, <2 x float> %b)
  ret <2 x float> %s
}
define <2 x float> @tgt_partial_sums_by_lane(<2 x float> noundef %a, <2 x float> noundef %b) {
  %r = fadd <2 x float> %a, %b
  ret <2 x float> %r
}

; expect: refuted
define <2 x float> @src_lanes_may_mix(<2 x float> noundef %a, <2 x float> noundef %b) {
  %r = fadd <2 x float> %a, %b
  ret <2 x float> %r
}
define <2 x float> @tgt_lanes_may_mix(<2 x float> noundef %a, <2 x float> noundef %b) {
  %s = call <2 x float> @llvm.vector.partial.reduce.fadd.v2f32.v2f32(<2 x float> %a, <2 x float> %b)
  ret <2 x float> %s
}

; expect: proved
define float @src_half_in_an_integer(i16 %x) {
  %r = call float @llvm.convert.from.fp16.f32(i16 %x)
  ret float %r
}
define float @tgt_half_in_an_integer(i16 %x) {
  %h = bitcast i16 %x to half
  %r = fpext half %h to float
  ret float %r
}

define <4 x i8> @src_returned_as_other_lanes(<2 x i16> %x) {
  %r = call <4 x i8> @pass(<2 x i16> %x)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_returned_as_other_lanes(<2 x i16> %x) {
  %c = call <4 x i8> @pass(<2 x i16> %x)
  %r = bitcast <2 x i16> %x to <4 x i8>
  ret <4 x i8> %r
}

define <2 x ptr> @src_scalar_base_is_a_splat(ptr %p) {
  %r = getelementptr i8, ptr %p, <2 x i64> zeroinitializer
  ret <2 x ptr> %r
}
define <2 x ptr> @tgt_scalar_base_is_a_splat(ptr %p) {
  %v = insertelement <2 x ptr> poison, ptr %p, i32 0
  %r = shufflevector <2 x ptr> %v, <2 x ptr> poison, <2 x i32> zeroinitializer
  ret <2 x ptr> %r
}

define void @src_store_through_a_cast(ptr %p) {
  %c = addrspacecast ptr %p to ptr addrspace(3)
  %q = getelementptr i8, ptr addrspace(3) %c, i64 0
  store i8 1, ptr addrspace(3) %q
  ret void
}
define void @tgt_store_through_a_cast(ptr %p) {
  %c = addrspacecast ptr %p to ptr addrspace(3)
  store i8 1, ptr addrspace(3) %c
  ret void
}

; expect: unsupported: addrspacecast
define i8 @src_cast_names_the_same_memory(ptr noalias %p) {
  %c = addrspacecast ptr %p to ptr addrspace(3)
  store i8 0, ptr %p
  store i8 1, ptr addrspace(3) %c
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_cast_names_the_same_memory(ptr noalias %p) {
  %c = addrspacecast ptr %p to ptr addrspace(3)
  store i8 0, ptr %p
  store i8 1, ptr addrspace(3) %c
  ret i8 0
}

define i64 @src_cast_may_change_the_address(ptr %p) {
  %c = addrspacecast ptr %p to ptr addrspace(3)
  %r = ptrtoint ptr addrspace(3) %c to i64
  ret i64 %r
}
define i64 @tgt_cast_may_change_the_address(ptr %p) {
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

define void @src_store_through_a_cast_dropped(ptr %p) {
  %c = addrspacecast ptr %p to ptr addrspace(3)
  store i8 1, ptr addrspace(3) %c
  ret void
}
define void @tgt_store_through_a_cast_dropped(ptr %p) {
  ret void
}

; expect: unknown: the answer depends on whether the lanes of a shuffle
define <2 x i8> @src_shuffle_of_a_select(<2 x i8> noundef %x, <2 x i8> noundef %y, i1 %c) {
  %r = select i1 %c, <2 x i8> %y, <2 x i8> %x
  ret <2 x i8> %r
}
define <2 x i8> @tgt_shuffle_of_a_select(<2 x i8> noundef %x, <2 x i8> noundef %y, i1 %c) {
  %s = select i1 %c, <2 x i8> %y, <2 x i8> %x
  %r = shufflevector <2 x i8> %s, <2 x i8> poison, <2 x i32> <i32 0, i32 1>
  ret <2 x i8> %r
}

; expect: proved
define <2 x i8> @src_masked_load_as_a_select(ptr dereferenceable(2) %p, <2 x i1> %m, <2 x i8> %x) {
  %r = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr align 1 %p, <2 x i1> %m, <2 x i8> %x)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_masked_load_as_a_select(ptr dereferenceable(2) %p, <2 x i1> %m, <2 x i8> %x) {
  %l = load <2 x i8>, ptr %p, align 1
  %r = select <2 x i1> %m, <2 x i8> %l, <2 x i8> %x
  ret <2 x i8> %r
}

define i1 @src_first_active_as_any(<vscale x 2 x i1> %a) vscale_range(1,2) {
  %r = call i1 @llvm.aarch64.sve.ptest.first.nxv2i1(<vscale x 2 x i1> %a, <vscale x 2 x i1> %a)
  ret i1 %r
}
define i1 @tgt_first_active_as_any(<vscale x 2 x i1> %a) vscale_range(1,2) {
  %r = call i1 @llvm.aarch64.sve.ptest.any.nxv2i1(<vscale x 2 x i1> %a, <vscale x 2 x i1> %a)
  ret i1 %r
}

declare <4 x i8> @pass(<2 x i16> returned)

@table = global [4 x ptr] zeroinitializer

; expect: unsupported: the flag inrange
define ptr @src_inrange() {
  ret ptr getelementptr ([4 x ptr], ptr @table, i32 0, inrange i32 1)
}
define ptr @tgt_inrange() {
  ret ptr @table
}
