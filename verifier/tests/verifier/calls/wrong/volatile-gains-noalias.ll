; %p may equal %q; LangRef: noalias covers all accesses, volatile ones too
define void @src(ptr dereferenceable(4) %p, ptr dereferenceable(4) %q) {
  store volatile i32 1, ptr %p
  %v = load volatile i32, ptr %q
  ret void
}
define void @tgt(ptr noalias dereferenceable(4) %p, ptr noalias dereferenceable(4) %q) {
  store volatile i32 1, ptr %p
  %v = load volatile i32, ptr %q
  ret void
}
