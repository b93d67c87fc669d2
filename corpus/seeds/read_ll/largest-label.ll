define void @f() {
18446744073709551615:
  ret void
}
