; the fadd gains reassoc and contract, and feeds only a branch; LangRef: they permit rewrites that change the result
define i32 @src(float %x, float %y) {
  %r = fadd float %x, %y
  %c = fcmp olt float %r, 1.0
  br i1 %c, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}
define i32 @tgt(float %x, float %y) {
  %r = fadd reassoc contract float %x, %y
  %c = fcmp olt float %r, 1.0
  br i1 %c, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}
