; the after side of declaration-gains-speculatable.ll
declare i32 @u(i32) memory(read) nounwind willreturn speculatable
define i32 @f(i32 %x) {
  %w = call i32 @u(i32 0)
  %v = call i32 @u(i32 %x)
  ret i32 %v
}
