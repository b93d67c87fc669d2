define <2 x i8> @src(ptr noundef %p, ptr noundef %q) {
  %r = load <2 x i8>, ptr %p, align 1
  store <2 x i8> zeroinitializer, ptr %q, align 1
  ret <2 x i8> %r
}

define <2 x i8> @tgt(ptr noundef %p, ptr noundef %q) {
  store <2 x i8> zeroinitializer, ptr %q, align 1
  %r = load <2 x i8>, ptr %p, align 1
  ret <2 x i8> %r
}
