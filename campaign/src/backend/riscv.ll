; What the driver needs of RISC-V Linux, in either width.

module asm ".text"
module asm ".globl _start"
module asm "_start: call laneproof.main"

@call.read = internal constant iWORD 63
@call.write = internal constant iWORD 64
@call.exit = internal constant iWORD 94
@call.setitimer = internal constant iWORD 103
@call.sigaltstack = internal constant iWORD 132
@call.sigaction = internal constant iWORD 134
@call.mmap = internal constant iWORD 222

define internal iWORD @system(iWORD %number, iWORD %a, iWORD %b, iWORD %c, iWORD %d) {
  %result = call iWORD asm sideeffect "ecall", "={x10},{x17},{x10},{x11},{x12},{x13},{x14},{x15},~{memory}"
      (iWORD %number, iWORD %a, iWORD %b, iWORD %c, iWORD %d, iWORD -1, iWORD 0)
  ret iWORD %result
}

define internal void @set_thread_pointer(iWORD %address) {
  call void asm sideeffect "mv tp, $0", "r,~{memory}"(iWORD %address)
  ret void
}

define internal void @set_mode(iWORD %mode) {
  call void asm sideeffect "fscsr $0", "r,~{memory}"(iWORD %mode)
  ret void
}
