; Every construct of whole functions that LLVM 13 and 22 both have.
target datalayout = "e-i64:64-f80:128"

%pair = type { i8, i32 }

@text = private unnamed_addr constant [4 x i8] c"a\22\\\00"
@pairs = global [2 x %pair] [%pair { i8 1, i32 2 }, %pair zeroinitializer], align 8
@table = internal constant { ptr, ptr } { ptr getelementptr ([2 x %pair], ptr @pairs, i64 0, i64 1, i32 1), ptr @twice }
@outside = external thread_local(initialexec) addrspace(1) global { x86_fp80, i32 }

define internal fastcc i32 @twice(i32 returned %x) readnone willreturn {
  ret i32 %x
}

define i32 @branches(i32 %n, ptr nocapture readonly %p) mustprogress argmemonly {
entry:
  switch i32 %n, label %outer [ i32 0, label %done  i32 1, label %done  i32 -1, label %never ]
done:
  %r = phi i32 [ 7, %entry ], [ 7, %entry ], [ %next, %latch ], [ 9, %dead ]
  ret i32 %r
outer:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %inner
early:
  ret i32 %i
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %outer, label %done, !llvm.loop !0
inner:
  %v = load volatile i32, ptr %p, !tbaa !3, !alias.scope !7
  switch i32 %v, label %inner [ i32 0, label %early  i32 1, label %latch ]
dead:
  br label %done
never:
  unreachable
}

define void @memory(ptr sret(%pair) %out, ptr byval(%pair) %in, i64 %n) {
  %slot = alloca %pair
  %many = alloca i16, i64 %n, align 16
  call void @llvm.lifetime.start.p0(i64 8, ptr %slot)
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %slot, ptr %in, i64 8, i1 false), !tbaa.struct !10, !noalias !7
  tail call void @llvm.memset.p0.i64(ptr %out, i8 0, i64 %n, i1 true)
  call void @llvm.lifetime.end.p0(i64 -1, ptr %slot)
  %q = load ptr, ptr @table, !nonnull !{}, !align !{i64 4}, !dereferenceable !{i64 4}, !noundef !{}, !invariant.load !{}
  %old = atomicrmw volatile umax ptr %q, i32 1 syncscope("agent") acq_rel
  %swap = cmpxchg weak ptr %q, i32 %old, i32 2 seq_cst monotonic, align 8
  store atomic i32 1, ptr %q release, align 4
  fence acquire
  %far = addrspacecast ptr addrspace(1) @outside to ptr
  %made = inttoptr i64 %n to ptr
  store <2 x ptr> <ptr @text, ptr null>, ptr %made
  store { i64, ptr } { i64 ptrtoint (ptr @text to i64), ptr @pairs }, ptr %far
  ret void
}

define ptr @calls(ptr %f) {
  %a = call fastcc i32 @twice(i32 1)
  %b = tail call i32 (ptr, ...) @printf(ptr nonnull @text, i32 %a) nounwind
  %c = call nnan float (i32, ...) %f(i32 %b, i8 signext 1) inaccessiblememonly readonly
  %d = call float @llvm.sin.f32(float %c)
  %e = call noalias ptr @make(i64 4)
  ret ptr %e
}

define i32 @endless() {
  br label %1
1:
  br label %1
}

declare i32 @printf(ptr nocapture, ...) nofree
declare noalias ptr @make(i64) allocsize(0)
declare float @llvm.sin.f32(float)

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!"llvm.loop.vectorize.width", i32 4}
!3 = !{!4, !5, i64 4}
!4 = !{!"pair", !5, i64 0, !5, i64 4}
!5 = !{!"int", !6, i64 0}
!6 = !{!"root"}
!7 = !{!8}
!8 = distinct !{!8, !9}
!9 = distinct !{!9}
!10 = !{i64 4, i64 4, !3}
