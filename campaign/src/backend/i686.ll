; What the driver needs of 32-bit x86 Linux.

module asm ".text"
module asm ".globl _start"
module asm "_start: and $-64, %esp; call laneproof.main"
module asm "laneproof.system: push %ebx; push %esi; push %edi; push %ebp"
module asm "mov 20(%esp), %eax; mov 24(%esp), %ebx; mov 28(%esp), %ecx; mov 32(%esp), %edx; mov 36(%esp), %esi"
module asm "mov $-1, %edi; xor %ebp, %ebp; int $0x80"
module asm "pop %ebp; pop %edi; pop %esi; pop %ebx; ret"

@call.read = internal constant i32 3
@call.write = internal constant i32 4
@call.setitimer = internal constant i32 104
@call.sigaction = internal constant i32 174
@call.sigaltstack = internal constant i32 186
@call.mmap = internal constant i32 192
@call.exit = internal constant i32 252

declare dso_local i32 @laneproof.system(i32, i32, i32, i32, i32)

define internal i32 @system(i32 %number, i32 %a, i32 %b, i32 %c, i32 %d) {
  %result = call i32 @laneproof.system(i32 %number, i32 %a, i32 %b, i32 %c, i32 %d)
  ret i32 %result
}

; Asks set_thread_area for any free entry, with a 32-bit segment of 4 GiB.
define internal void @set_thread_pointer(i32 %address) {
  %slot = alloca [4 x i32]
  %wanted = insertvalue [4 x i32] [i32 -1, i32 0, i32 1048575, i32 81], i32 %address, 1
  store [4 x i32] %wanted, [4 x i32]* %slot
  %at = ptrtoint [4 x i32]* %slot to i32
  call i32 @system(i32 243, i32 %at, i32 0, i32 0, i32 0)
  %given = load [4 x i32], [4 x i32]* %slot
  %entry = extractvalue [4 x i32] %given, 0
  %index = shl i32 %entry, 3
  %selector = or i32 %index, 3
  call void asm sideeffect "mov ${0:w}, %gs", "r,~{memory}"(i32 %selector)
  ret void
}

define internal void @set_mode(i32 %mode) {
  %slot = alloca i32
  store i32 %mode, i32* %slot
  call void asm sideeffect "ldmxcsr ($0)", "r,~{memory}"(i32* %slot)
  ret void
}
