; each iteration reads what the last stored; LangRef: accesses in a group that llvm.loop.parallel_accesses names carry no dependence
define void @src(ptr %a) {
e:
  br label %l
l:
  %i = phi i64 [0, %e], [%j, %l]
  %p = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %p
  %j = add i64 %i, 1
  %q = getelementptr i32, ptr %a, i64 %j
  store i32 %v, ptr %q
  %c = icmp ult i64 %j, 4
  br i1 %c, label %l, label %o, !llvm.loop !0
o:
  ret void
}
define void @tgt(ptr %a) {
e:
  br label %l
l:
  %i = phi i64 [0, %e], [%j, %l]
  %p = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %p, !llvm.access.group !2
  %j = add i64 %i, 1
  %q = getelementptr i32, ptr %a, i64 %j
  store i32 %v, ptr %q, !llvm.access.group !2
  %c = icmp ult i64 %j, 4
  br i1 %c, label %l, label %o, !llvm.loop !0
o:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.parallel_accesses", !2}
!2 = distinct !{}
