declare void @exit(i32) noreturn nounwind

define void @src()  {
  call void @exit(i32 0)
  unreachable
}
define void @tgt() willreturn {
  call void @exit(i32 0)
  unreachable
}
