; What the driver needs of AArch64 Linux, in either byte order.

module asm ".text"
module asm ".globl _start"
module asm "_start: bl laneproof.main"
; Code for Windows has this touch each page of a large frame, which Linux does not need.
module asm ".weak __chkstk"
module asm "__chkstk: ret"

@call.read = internal constant i64 63
@call.write = internal constant i64 64
@call.exit = internal constant i64 94
@call.setitimer = internal constant i64 103
@call.sigaltstack = internal constant i64 132
@call.sigaction = internal constant i64 134
@call.mmap = internal constant i64 222

define internal i64 @system(i64 %number, i64 %a, i64 %b, i64 %c, i64 %d) {
  %result = call i64 asm sideeffect "svc #0", "={x0},{x8},{x0},{x1},{x2},{x3},{x4},{x5},~{memory}"
      (i64 %number, i64 %a, i64 %b, i64 %c, i64 %d, i64 -1, i64 0)
  ret i64 %result
}

define internal void @set_thread_pointer(i64 %address) {
  call void asm sideeffect "msr tpidr_el0, $0", "r,~{memory}"(i64 %address)
  ret void
}

define internal void @set_mode(i64 %mode) {
  call void asm sideeffect "msr fpcr, $0", "r,~{memory}"(i64 %mode)
  ret void
}
