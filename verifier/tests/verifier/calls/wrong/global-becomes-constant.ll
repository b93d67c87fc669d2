; the after side stores to a constant; LangRef: a constant global is never modified
@g = global i32 1
define void @f() {
  store i32 2, ptr @g
  ret void
}
