; Memory, pointers and their attributes.

; expect: proved
define i32 @src_forward(ptr %p, i32 %v) {
  store i32 %v, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_forward(ptr %p, i32 %v) {
  store i32 %v, ptr %p
  ret i32 %v
}

; expect: refuted: value
define i32 @src_aliased(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_aliased(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

; expect: proved
define i32 @src_unaliased(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_unaliased(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

; expect: refuted: new undefined behaviour
define i16 @src_widen(ptr %p) {
  %r = load i16, ptr %p, align 1
  ret i16 %r
}
define i16 @tgt_widen(ptr %p) {
  %t = load <2 x i16>, ptr %p, align 1
  %r = extractelement <2 x i16> %t, i32 0
  ret i16 %r
}

; expect: proved
define i16 @src_widen_known(ptr dereferenceable(4) %p) {
  %r = load i16, ptr %p, align 1
  ret i16 %r
}
define i16 @tgt_widen_known(ptr dereferenceable(4) %p) {
  %t = load <2 x i16>, ptr %p, align 1
  %r = extractelement <2 x i16> %t, i32 0
  ret i16 %r
}

; expect: refuted: new undefined behaviour
define i32 @src_realign(ptr %p) {
  %r = load i32, ptr %p, align 2
  ret i32 %r
}
define i32 @tgt_realign(ptr %p) {
  %r = load i32, ptr %p, align 4
  ret i32 %r
}

; expect: refuted: more poison
define ptr @src_inbounds(ptr %p, i64 %i) {
  %r = getelementptr i8, ptr %p, i64 %i
  ret ptr %r
}
define ptr @tgt_inbounds(ptr %p, i64 %i) {
  %r = getelementptr inbounds i8, ptr %p, i64 %i
  ret ptr %r
}

; expect: proved
define ptr @src_scaled(ptr %p) {
  %r = getelementptr inbounds {i8, i32}, ptr %p, i64 1, i32 1
  ret ptr %r
}
define ptr @tgt_scaled(ptr %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 12
  ret ptr %r
}

; expect: proved
define <2 x i8> @src_all_off(ptr %p, <2 x i8> %v) {
  ret <2 x i8> %v
}
define <2 x i8> @tgt_all_off(ptr %p, <2 x i8> %v) {
  %r = call <2 x i8> @llvm.masked.load(ptr %p, i32 8, <2 x i1> zeroinitializer, <2 x i8> %v)
  ret <2 x i8> %r
}

; expect: refuted: memory
define i1 @src_scatter_order(<2 x ptr> noundef %p) {
  call void @llvm.masked.scatter(<2 x i8> <i8 1, i8 2>, <2 x ptr> %p, <2 x i1> splat (i1 true))
  ret i1 0
}
define i1 @tgt_scatter_order(<2 x ptr> noundef %p) {
  %t = call <2 x ptr> @llvm.vector.reverse(<2 x ptr> %p)
  call void @llvm.masked.scatter(<2 x i8> <i8 2, i8 1>, <2 x ptr> %t, <2 x i1> splat (i1 true))
  ret i1 0
}

; expect: refuted: event
define i8 @src_volatile(ptr %p) {
  %r = load volatile i8, ptr %p
  ret i8 %r
}
define i8 @tgt_volatile(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: refuted: new undefined behaviour
define <2 x i8> @src_below(ptr noundef %p) {
  %r = call <2 x i8> @llvm.masked.load(ptr %p, <2 x i1> <i1 0, i1 1>, <2 x i8> poison)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_below(ptr noundef %p) {
  %r = load <2 x i8>, ptr %p, align 1
  ret <2 x i8> %r
}

; expect: refuted: value
define i1 @src_local_null(ptr addrspace(3) %p) {
  %t = load i8, ptr addrspace(3) %p
  %r = icmp eq ptr addrspace(3) %p, null
  ret i1 %r
}
define i1 @tgt_local_null(ptr addrspace(3) %p) {
  %r = and i1 0, 0
  ret i1 %r
}

; expect: refuted: new undefined behaviour
define <1 x i8> @src_aligned_noundef(ptr noundef %p) {
  %r = freeze <1 x i8> zeroinitializer
  ret <1 x i8> %r
}
define <1 x i8> @tgt_aligned_noundef(ptr noundef %p) {
  %r = call <1 x i8> @llvm.masked.load(ptr noundef align 16 %p, <1 x i1> zeroinitializer, <1 x i8> zeroinitializer)
  ret <1 x i8> %r
}

; expect: proved
define void @src_stored_back(ptr %p, ptr %q) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  %w = load i8, ptr %q
  store i8 %w, ptr %q
  ret void
}
define void @tgt_stored_back(ptr %p, ptr %q) {
  ret void
}

; Two lanes of a gather are two uses of an undef byte, whether or not it was stored here.
; expect: proved
define <2 x i8> @src_gather_uses(ptr noundef %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  %both = getelementptr i8, ptr %p, <2 x i64> zeroinitializer
  %r = call <2 x i8> @llvm.masked.gather(<2 x ptr> %both, <2 x i1> splat (i1 true), <2 x i8> poison)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_gather_uses(ptr noundef %p) {
  %both = getelementptr i8, ptr %p, <2 x i64> zeroinitializer
  %r = call <2 x i8> @llvm.masked.gather(<2 x ptr> %both, <2 x i1> splat (i1 true), <2 x i8> poison)
  ret <2 x i8> %r
}
