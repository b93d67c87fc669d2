; @u(0) may have undefined behaviour; LangRef: speculatable promises that there is none, and only the after side says so
declare i32 @u(i32) memory(read) nounwind willreturn
define i32 @f(i32 %x) {
  %v = call i32 @u(i32 %x)
  ret i32 %v
}
