declare ptr @get()
declare noalias ptr @alloc()

define i32 @src(i1 %c, ptr noundef dereferenceable(4) %q) {
  br i1 %c, label %a, label %b
  a:
  %m = call ptr @alloc()
  br label %e
  b:
  %n = call ptr @get()
  br label %e
  e:
  %p = phi ptr [%m, %a], [%n, %b]
  store i32 1, ptr %q
  store i32 2, ptr %p
  %v = load i32, ptr %q
  ret i32 %v
}
define i32 @tgt(i1 %c, ptr noundef dereferenceable(4) %q) {
  br i1 %c, label %a, label %b
  a:
  %m = call ptr @alloc()
  br label %e
  b:
  %n = call ptr @get()
  br label %e
  e:
  %p = phi ptr [%m, %a], [%n, %b]
  store i32 1, ptr %q
  store i32 2, ptr %p
  %v = load i32, ptr %q
  ret i32 1
}
