; a call with effects is dropped, on the word of the after side's own declaration; LangRef gives __ names no meaning
declare i32 @__my_log(i32)
define i32 @f(i32 %x) {
  %v = call i32 @__my_log(i32 %x)
  %w = call i32 @__my_log(i32 %x)
  ret i32 %w
}
