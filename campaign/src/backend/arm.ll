; What the driver needs of 32-bit ARM Linux, in either byte order.

module asm ".text"
module asm ".globl _start"
module asm "_start: bl laneproof.main"

@call.read = internal constant i32 3
@call.write = internal constant i32 4
@call.setitimer = internal constant i32 104
@call.sigaction = internal constant i32 174
@call.sigaltstack = internal constant i32 186
@call.mmap = internal constant i32 192
@call.exit = internal constant i32 248

define internal i32 @system(i32 %number, i32 %a, i32 %b, i32 %c, i32 %d) {
  %result = call i32 asm sideeffect "svc #0", "={r0},{r7},{r0},{r1},{r2},{r3},{r4},{r5},~{memory}"
      (i32 %number, i32 %a, i32 %b, i32 %c, i32 %d, i32 -1, i32 0)
  ret i32 %result
}

define internal void @set_thread_pointer(i32 %address) {
  ; __ARM_NR_set_tls
  call i32 @system(i32 983045, i32 %address, i32 0, i32 0, i32 0)
  ret void
}

define internal void @set_mode(i32 %mode) {
  call void asm sideeffect "vmsr fpscr, $0", "r,~{memory}"(i32 %mode)
  ret void
}
