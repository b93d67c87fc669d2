; RUN: opt -passes=instcombine -S < %s | FileCheck %s

@counter = global i32 0
@table = constant [1 x ptr] [ptr @local]

declare void @elsewhere(i32)

define i32 @plain(i32 %x) {
; CHECK-LABEL: @plain(
; CHECK-NEXT:    [[R:%.*]] = shl i32 {{.*}}, 2
  %r = mul i32 %x, 4
  ret i32 %r
}

define void @loop(i32 %n, ppc_fp128 %out_of_scope) {
entry:
  br label %again
again:
  %i = phi i32 [0, %entry], [%next, %again]
  call void @elsewhere(i32 %i)
  %next = call i32 @local(i32 %i)
  store i32 %next, ptr @counter
  %more = icmp ult i32 %next, %n
  br i1 %more, label %again, label %done
done:
  ret void
}

define internal i32 @local(i32 %x) #0 {
  %r = add i32 %x, 1
  ret i32 %r
}

define private { i8, <2 x i1> } @"unused; {odd}"(i8 signext %x) {
  %r = insertvalue { i8, <2 x i1> } zeroinitializer, i8 %x, 0
  ret { i8, <2 x i1> } %r
}

attributes #0 = { nounwind }
