; What the driver needs of x86_64 Linux.

module asm ".text"
module asm ".globl _start"
module asm "_start: and $-64, %rsp; call laneproof.main"
; Code for Windows has these touch each page of a large frame, which Linux does not need.
module asm ".weak __chkstk, ___chkstk_ms"
module asm "__chkstk: ___chkstk_ms: ret"

@call.read = internal constant i64 0
@call.write = internal constant i64 1
@call.mmap = internal constant i64 9
@call.sigaction = internal constant i64 13
@call.setitimer = internal constant i64 38
@call.sigaltstack = internal constant i64 131
@call.exit = internal constant i64 231

define internal i64 @system(i64 %number, i64 %a, i64 %b, i64 %c, i64 %d) {
  %result = call i64 asm sideeffect "syscall",
      "={rax},{rax},{rdi},{rsi},{rdx},{r10},{r8},{r9},~{rcx},~{r11},~{memory}"
      (i64 %number, i64 %a, i64 %b, i64 %c, i64 %d, i64 -1, i64 0)
  ret i64 %result
}

define internal void @set_thread_pointer(i64 %address) {
  ; arch_prctl with ARCH_SET_FS
  call i64 @system(i64 158, i64 4098, i64 %address, i64 0, i64 0)
  ret void
}

define internal void @set_mode(i64 %mode) {
  %slot = alloca i64
  store i64 %mode, i64* %slot
  call void asm sideeffect "ldmxcsr ($0)", "r,~{memory}"(i64* %slot)
  ret void
}
