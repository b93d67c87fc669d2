; @u may return undef, and then x + x may be odd; LangRef: without noundef a result may be undef, chosen anew at each use
declare i8 @u(i8) memory(none) nounwind willreturn
define i8 @src(i8 noundef %y) {
  %x = call i8 @u(i8 %y)
  %s = mul i8 %x, 2
  ret i8 %s
}
define i8 @tgt(i8 noundef %y) {
  %x = call i8 @u(i8 %y)
  %s = add i8 %x, %x
  ret i8 %s
}
