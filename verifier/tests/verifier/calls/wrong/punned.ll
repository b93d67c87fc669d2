declare void @gi(i64)

define void @src() {
  %a = alloca i32
  %b = alloca ptr
  store ptr %a, ptr %b
  store i32 1, ptr %a
  %i = load i64, ptr %b
  call void @gi(i64 %i)
  ret void
}
define void @tgt() {
  %a = alloca i32
  %b = alloca ptr
  store ptr %a, ptr %b
  store i32 2, ptr %a
  %i = load i64, ptr %b
  call void @gi(i64 %i)
  ret void
}
