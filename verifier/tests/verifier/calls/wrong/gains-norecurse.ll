; the function calls itself; LangRef: a norecurse function is in no cycle of the dynamic call graph
define i32 @src(i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  %r = call i32 @src(i1 false)
  ret i32 %r
b:
  ret i32 1
}
define i32 @tgt(i1 noundef %c) norecurse {
  br i1 %c, label %a, label %b
a:
  %r = call i32 @tgt(i1 false)
  ret i32 %r
b:
  ret i32 1
}
