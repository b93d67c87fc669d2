; with %c false, *%p may change; LangRef: an executed !invariant.load needs the location to be unchanged wherever it is dereferenceable
define i32 @src(ptr dereferenceable(4) align 4 %p, i1 %c) {
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr %p, !invariant.load !{}
  ret i32 %v
b:
  ret i32 2
}
define i32 @tgt(ptr dereferenceable(4) align 4 %p, i1 %c) {
  %v = load i32, ptr %p, !invariant.load !{}
  %r = select i1 %c, i32 %v, i32 2
  ret i32 %r
}
