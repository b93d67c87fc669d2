; expect: unknown: the after side adds `speculatable
define i8 @src_may_trap(i8 %x, i8 %y) {
  %r = udiv i8 %x, %y
  ret i8 %r
}
define i8 @tgt_may_trap(i8 %x, i8 %y) speculatable {
  %r = udiv i8 %x, %y
  ret i8 %r
}

; expect: proved
define i8 @src_still_speculatable(i8 %x, i8 %y) speculatable {
  %r = udiv i8 %x, %y
  ret i8 %r
}
define i8 @tgt_still_speculatable(i8 %x, i8 %y) speculatable {
  %r = udiv i8 %x, %y
  ret i8 %r
}

; expect: proved
define i8 @src_cannot_trap(i8 %x) {
  %r = udiv i8 %x, 3
  ret i8 %r
}
define i8 @tgt_cannot_trap(i8 %x) speculatable {
  %r = udiv i8 %x, 3
  ret i8 %r
}

; expect: proved
define i8 @src_inferred(i8 %x, i8 %y) {
  %r = udiv i8 %x, %y
  ret i8 %r
}
define i8 @tgt_inferred(i8 %x, i8 %y) mustprogress nofree norecurse nosync nounwind willreturn memory(none) {
  %r = udiv i8 %x, %y
  ret i8 %r
}

; expect: unknown: the after side adds `noalias`
define ptr @src_not_fresh(ptr %p) {
  ret ptr %p
}
define noalias ptr @tgt_not_fresh(ptr %p) {
  ret ptr %p
}

; expect: proved
define ptr @src_null_is_fresh() {
  ret ptr null
}
define noalias ptr @tgt_null_is_fresh() {
  ret ptr null
}

; expect: unknown: the after side adds `nnan
define float @src_no_nans(float %x) {
  ret float %x
}
define float @tgt_no_nans(float %x) "no-nans-fp-math"="true" {
  ret float %x
}

; expect: proved
define float @src_no_nans_kept(float %x) "no-nans-fp-math"="true" {
  ret float %x
}
define float @tgt_no_nans_kept(float %x) "no-nans-fp-math"="true" {
  ret float %x
}

; expect: unknown: the after side adds `writable
define void @src_writable(ptr dereferenceable(4) %p) {
  ret void
}
define void @tgt_writable(ptr writable dereferenceable(4) %p) {
  ret void
}

; expect: unknown: the after side adds `zeroext
define i8 @src_extended(i8 %x) {
  ret i8 %x
}
define i8 @tgt_extended(i8 zeroext %x) {
  ret i8 %x
}

; expect: unknown: the after side adds `a result without signext
define signext i8 @src_not_extended(i8 %x) {
  ret i8 %x
}
define i8 @tgt_not_extended(i8 %x) {
  ret i8 %x
}

; expect: unknown: the after side adds `vscale_range
define void @src_vscale() vscale_range(1,16) {
  ret void
}
define void @tgt_vscale() vscale_range(2) {
  ret void
}

; expect: proved
define void @src_vscale_widens() vscale_range(2) {
  ret void
}
define void @tgt_vscale_widens() vscale_range(1,0) {
  ret void
}

; expect: unknown: the after side adds `amdgpu-flat
define void @src_group() {
  ret void
}
define void @tgt_group() "amdgpu-flat-work-group-size"="1,64" {
  ret void
}

; expect: unknown: the answer depends on whether the after side may add `!invariant.load
define i8 @src_invariant(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_invariant(ptr %p) {
  %v = load i8, ptr %p, !invariant.load !{}
  ret i8 %v
}

; expect: proved
define i8 @src_invariant_dropped(ptr %p) {
  %v = load i8, ptr %p, !invariant.load !{}
  ret i8 %v
}
define i8 @tgt_invariant_dropped(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; expect: proved
define i8 @src_invariant_narrows(ptr %p) {
  %w = load <4 x i8>, ptr %p, !invariant.load !{}
  %v = extractelement <4 x i8> %w, i32 2
  ret i8 %v
}
define i8 @tgt_invariant_narrows(ptr %p) {
  %q = getelementptr <4 x i8>, ptr %p, i64 0, i64 2
  %v = load i8, ptr %q, !invariant.load !{}
  ret i8 %v
}

; expect: unknown: the answer depends on whether the after side may add `!invariant.load
define i8 @src_invariant_widens(ptr dereferenceable(4) %p) {
  %v = load i8, ptr %p, !invariant.load !{}
  ret i8 %v
}
define i8 @tgt_invariant_widens(ptr dereferenceable(4) %p) {
  %w = load <4 x i8>, ptr %p, align 1, !invariant.load !{}
  %v = extractelement <4 x i8> %w, i32 0
  ret i8 %v
}

; expect: proved
define i8 @src_type_renumbered(ptr %p) {
  %v = load i8, ptr %p, !tbaa !2
  ret i8 %v
}
define i8 @tgt_type_renumbered(ptr %p) {
  %v = load i8, ptr %p, !tbaa !3
  ret i8 %v
}

; Once the function is inlined, the type speaks of its caller's stores too.
; expect: unknown: the answer depends on whether the after side may add `!tbaa`
define i8 @src_type_changes(ptr %p) {
  %v = load i8, ptr %p, !tbaa !2
  ret i8 %v
}
define i8 @tgt_type_changes(ptr %p) {
  %v = load i8, ptr %p, !tbaa !5
  ret i8 %v
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!1, !1, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!"bool", !0, i64 0}
!5 = !{!4, !4, i64 0}
