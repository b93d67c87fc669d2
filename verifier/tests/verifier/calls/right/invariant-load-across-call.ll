; LangRef: a location that !invariant.load reads holds one value wherever it is dereferenceable
declare void @u()
define i32 @src(ptr %p) {
  %a = load i32, ptr %p, !invariant.load !{}
  call void @u()
  %v = load i32, ptr %p, !invariant.load !{}
  %r = sub i32 %a, %v
  ret i32 %r
}
define i32 @tgt(ptr %p) {
  call void @u()
  ret i32 0
}
