; stack objects whose lifetimes do not meet may share an address
define i32 @src() {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  %same = icmp eq ptr %a, %b
  br i1 %same, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
define i32 @tgt() {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  %same = icmp eq ptr %a, %b
  br i1 %same, label %yes, label %no
yes:
  ret i32 2
no:
  ret i32 0
}
