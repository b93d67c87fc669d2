; the after side of reserved-name-gains-memory-none.ll
declare i32 @__my_log(i32) memory(none) nounwind willreturn
define i32 @f(i32 %x) {
  %v = call i32 @__my_log(i32 %x)
  ret i32 %v
}
