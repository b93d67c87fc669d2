target datalayout = "E-p1:32:32"
%pair = type { i8, [2 x half] }
define noundef range(i8 0, 9) i8 @f(ptr nonnull align 4 dereferenceable(8) %p, float nofpclass(nan ninf) %"x y") #0 {
entry:
  %q = getelementptr inbounds nuw %pair, ptr %p, i64 0, i32 1
  %0 = load i8, ptr %q, align 2, !range !0
  %s = tail call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %0, i8 -3)
  %r = extractvalue { i8, i1 } %s, 0
  %c = fcmp fast une float %"x y", 0x7FF8000000000000
  call void @llvm.assume(i1 %c)
  store <2 x bfloat> splat (bfloat 0xR3F80), ptr %p
  ret i8 %r
}
attributes #0 = { memory(argmem: readwrite) "denormal-fp-math-f32"="preserve-sign,ieee" }
!0 = !{i8 0, i8 5}
