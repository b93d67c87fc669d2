; Functions with branches, objects and atomics, for every instruction set.

define i32 @diamond(i32 %a, i32 %b, ptr %p) {
  %c = icmp slt i32 %a, %b
  br i1 %c, label %less, label %more
less:
  store i32 %a, ptr %p
  br label %join
more:
  %v = load i32, ptr %p
  %s = sub i32 %v, %b
  br label %join
join:
  %r = phi i32 [ 7, %less ], [ %s, %more ]
  ret i32 %r
}

define i32 @two_returns(i32 %a, ptr %p, ptr %q) {
  %c = icmp eq i32 %a, 0
  br i1 %c, label %early, label %late
early:
  ret i32 9
late:
  %d = icmp ugt i32 %a, 9
  %either = select i1 %d, ptr %p, ptr %q
  %g = getelementptr i32, ptr %either, i32 1
  %v = load i32, ptr %g
  ret i32 %v
}

define i32 @three_rounds(ptr %p) {
entry:
  br label %round
round:
  %i = phi i32 [ 0, %entry ], [ %next, %round ]
  %sum = phi i32 [ 0, %entry ], [ %more, %round ]
  %g = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %g
  %more = xor i32 %sum, %v
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 3
  br i1 %done, label %exit, label %round
exit:
  ret i32 %more
}

define i32 @atomics(ptr %p, i32 %a, i32 %b) {
  %old = atomicrmw add ptr %p, i32 %a monotonic
  fence release
  %pair = cmpxchg ptr %p, i32 %old, i32 %b seq_cst monotonic
  %seen = extractvalue { i32, i1 } %pair, 0
  store volatile i32 %seen, ptr %p
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}
