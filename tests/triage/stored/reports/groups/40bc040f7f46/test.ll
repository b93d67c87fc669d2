; RUN: laneproof triage %s --rules %S/rule.opt --out %t

define i8 @src(i8 %x, i8 %y) {
  %r = add i8 %x, %y
  ret i8 %r
}
