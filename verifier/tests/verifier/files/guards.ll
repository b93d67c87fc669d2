; Pairs that a shortcut gets wrong if its guard is missing.

; Lanes that differ only in who chooses must not share a proof.
; expect: refuted
define <2 x i32> @src_roles(i32 noundef %x) {
  %a = and i32 undef, %x
  %f = freeze i32 undef
  %b = and i32 %f, %x
  %v = insertelement <2 x i32> poison, i32 %a, i32 0
  %r = insertelement <2 x i32> %v, i32 %b, i32 1
  ret <2 x i32> %r
}
define <2 x i32> @tgt_roles(i32 noundef %x) {
  %not = xor i32 %x, -1
  %a = or i32 undef, %not
  %b = xor i32 %a, -1
  %v = insertelement <2 x i32> poison, i32 %b, i32 0
  %r = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> zeroinitializer
  ret <2 x i32> %r
}

; Nor lanes that differ only in a constant.
; expect: refuted: value
define <2 x i1> @src_constants(<2 x i32> noundef %x) {
  %m = mul <2 x i32> %x, <i32 2468, i32 2469>
  %r = icmp eq <2 x i32> %m, splat (i32 123456789)
  ret <2 x i1> %r
}
define <2 x i1> @tgt_constants(<2 x i32> noundef %x) {
  ret <2 x i1> zeroinitializer
}

; Two opaque operations are equal only on equal operands.
; expect: refuted: value
define i32 @src_opaque(i32 noundef %x, i32 noundef %y) {
  %r = mul i32 %x, %y
  ret i32 %r
}
define i32 @tgt_opaque(i32 noundef %x, i32 noundef %y) {
  %sum = add i32 %x, %y
  %mixed = xor i32 %sum, 305419896
  %rare = icmp eq i32 %mixed, 1311768467
  %z = select i1 %rare, i32 0, i32 %y
  %r = mul i32 %x, %z
  ret i32 %r
}

; One frozen value cannot follow each use of undef, however wide it is.
; expect: refuted: more undefined
define i64 @src_wide_freeze(i64 %x) {
  %f = freeze i64 %x
  ret i64 %f
}
define i64 @tgt_wide_freeze(i64 %x) {
  %poison.free = freeze i64 %x
  %r = xor i64 %poison.free, undef
  ret i64 %r
}

; expect: proved
define i64 @src_undef_spans_all(i64 %x, i64 noundef %y) {
  %r = add i64 undef, %x
  ret i64 %r
}
define i64 @tgt_undef_spans_all(i64 %x, i64 noundef %y) {
  %r = mul i64 %y, %y
  ret i64 %r
}

; expect: proved
define <16 x i8> @src_lookup(<16 x i8> %x) {
  %r = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %x, <16 x i8> zeroinitializer)
  ret <16 x i8> %r
}
define <16 x i8> @tgt_lookup(<16 x i8> %x) {
  %r = shufflevector <16 x i8> %x, <16 x i8> poison, <16 x i32> zeroinitializer
  ret <16 x i8> %r
}

; expect: unsupported: the two sides read different
define i32 @src_ids() {
  %r = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %r
}
define i32 @tgt_ids() {
  %r = call i32 @llvm.amdgcn.workitem.id.y()
  ret i32 %r
}

; Opaque operations of two kinds are two functions. They differ here on one input, which no sample hits.
; expect: refuted: value
define i16 @src_opaque_kinds(i16 noundef %x, i16 noundef %y, i32 noundef %key) {
  %quotient = udiv i16 %x, %y
  %hash = mul i32 %key, 2654435761
  %rare = icmp eq i32 %hash, 123456789
  %r = select i1 %rare, i16 %quotient, i16 0
  ret i16 %r
}

define i16 @tgt_opaque_kinds(i16 noundef %x, i16 noundef %y, i32 noundef %key) {
  %remainder = urem i16 %x, %y
  %hash = mul i32 %key, 2654435761
  %rare = icmp eq i32 %hash, 123456789
  %r = select i1 %rare, i16 %remainder, i16 0
  ret i16 %r
}
