; Each pair differs for one value of %key, which no sample hits. So only a shortcut's guard stands between it and a proof.

; A factor that is sign-extended is not one that is zero-extended.
; expect: refuted
define i32 @src_extension(i8 noundef %x, i32 noundef %y, i32 noundef %key) {
  %h = lshr i32 %key, 7
  %k = xor i32 %key, %h
  %hit = icmp eq i32 %k, 1515870810
  %w = sext i8 %x to i32
  %v = mul i32 %w, %y
  %r = select i1 %hit, i32 %v, i32 0
  ret i32 %r
}
define i32 @tgt_extension(i8 noundef %x, i32 noundef %y, i32 noundef %key) {
  %h = lshr i32 %key, 7
  %k = xor i32 %key, %h
  %hit = icmp eq i32 %k, 1515870810
  %w = zext i8 %x to i32
  %v = mul i32 %y, %w
  %r = select i1 %hit, i32 %v, i32 0
  ret i32 %r
}

; Signed and unsigned minima have normal forms of their own.
define i32 @src_minima(i32 noundef %x, i32 noundef %y, i32 noundef %key) {
  %h = lshr i32 %key, 7
  %k = xor i32 %key, %h
  %hit = icmp eq i32 %k, 1515870810
  %v = call i32 @llvm.smin.i32(i32 %x, i32 %y)
  %r = select i1 %hit, i32 %v, i32 0
  ret i32 %r
}
define i32 @tgt_minima(i32 noundef %x, i32 noundef %y, i32 noundef %key) {
  %h = lshr i32 %key, 7
  %k = xor i32 %key, %h
  %hit = icmp eq i32 %k, 1515870810
  %v = call i32 @llvm.umin.i32(i32 %y, i32 %x)
  %r = select i1 %hit, i32 %v, i32 0
  ret i32 %r
}

; Over the integers, a sum still wraps before it is divided.
define i32 @src_wrapping(i32 noundef %x, i32 noundef %key) {
  %h = lshr i32 %key, 7
  %k = xor i32 %key, %h
  %hit = icmp eq i32 %k, 1515870810
  %s = add i32 %x, 10
  %v = udiv i32 %s, 10
  %r = select i1 %hit, i32 %v, i32 0
  ret i32 %r
}
define i32 @tgt_wrapping(i32 noundef %x, i32 noundef %key) {
  %h = lshr i32 %key, 7
  %k = xor i32 %key, %h
  %hit = icmp eq i32 %k, 1515870810
  %q = udiv i32 %x, 10
  %v = add i32 %q, 1
  %r = select i1 %hit, i32 %v, i32 0
  ret i32 %r
}

; Ranks leave room between two constants.
define i1 @src_between(i32 noundef %x, i32 noundef %key) {
  %h = lshr i32 %key, 7
  %k = xor i32 %key, %h
  %hit = icmp eq i32 %k, 1515870810
  %a = icmp ult i32 %x, 9
  %c = icmp ne i32 %x, 7
  %d = icmp ult i32 %x, 7
  %e = xor i1 %d, true
  %f = and i1 %a, %c
  %v = and i1 %f, %e
  %r = select i1 %hit, i1 %v, i1 false
  ret i1 %r
}
define i1 @tgt_between(i32 noundef %x, i32 noundef %key) {
  %h = lshr i32 %key, 7
  %k = xor i32 %key, %h
  %hit = icmp eq i32 %k, 1515870810
  %v = and i1 false, false
  %r = select i1 %hit, i1 %v, i1 false
  ret i1 %r
}

; There are as many ranks as numbers.
define i1 @src_many_ranks(i32 noundef %x0, i32 noundef %x1, i32 noundef %x2, i32 noundef %x3, i32 noundef %x4, i32 noundef %x5, i32 noundef %x6, i32 noundef %x7, i32 noundef %x8, i32 noundef %x9, i32 noundef %key) {
  %h = lshr i32 %key, 7
  %k = xor i32 %key, %h
  %hit = icmp eq i32 %k, 1515870810
  %c0 = icmp ult i32 %x0, %x1
  %c1 = icmp ult i32 %x1, %x2
  %c2 = icmp ult i32 %x2, %x3
  %c3 = icmp ult i32 %x3, %x4
  %c4 = icmp ult i32 %x4, %x5
  %c5 = icmp ult i32 %x5, %x6
  %c6 = icmp ult i32 %x6, %x7
  %c7 = icmp ult i32 %x7, %x8
  %c8 = icmp ult i32 %x8, %x9
  %a1 = and i1 %c0, %c1
  %a2 = and i1 %a1, %c2
  %a3 = and i1 %a2, %c3
  %a4 = and i1 %a3, %c4
  %a5 = and i1 %a4, %c5
  %a6 = and i1 %a5, %c6
  %a7 = and i1 %a6, %c7
  %v = and i1 %a7, %c8
  %r = select i1 %hit, i1 %v, i1 false
  ret i1 %r
}
define i1 @tgt_many_ranks(i32 noundef %x0, i32 noundef %x1, i32 noundef %x2, i32 noundef %x3, i32 noundef %x4, i32 noundef %x5, i32 noundef %x6, i32 noundef %x7, i32 noundef %x8, i32 noundef %x9, i32 noundef %key) {
  %h = lshr i32 %key, 7
  %k = xor i32 %key, %h
  %hit = icmp eq i32 %k, 1515870810
  %v = and i1 false, false
  %r = select i1 %hit, i1 %v, i1 false
  ret i1 %r
}
