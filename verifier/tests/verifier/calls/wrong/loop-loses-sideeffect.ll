; the loop may now be taken to end
declare void @llvm.sideeffect()
define void @src(i1 %c) mustprogress {
e:
  br label %l
l:
  call void @llvm.sideeffect()
  br i1 %c, label %l, label %o
o:
  ret void
}
define void @tgt(i1 %c) mustprogress {
e:
  br label %l
l:
  br i1 %c, label %l, label %o
o:
  ret void
}
