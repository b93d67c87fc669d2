; What the driver needs of PowerPC Linux, in either width and byte order.

@call.read = internal constant iWORD 3
@call.write = internal constant iWORD 4
@call.mmap = internal constant iWORD 90
@call.setitimer = internal constant iWORD 104
@call.sigaction = internal constant iWORD 173
@call.sigaltstack = internal constant iWORD 185
@call.exit = internal constant iWORD 234

; The kernel starts it with the address of its entry in r12, as a call does.
define void @_start() {
  call void @laneproof.main()
  unreachable
}

; A failure sets the overflow bit, and gives a positive number.
define internal iWORD @system(iWORD %number, iWORD %a, iWORD %b, iWORD %c, iWORD %d) {
  %registers = call {iWORD, iWORD, iWORD, iWORD, iWORD, iWORD, iWORD} asm sideeffect "sc; bns 1f; neg 3, 3; 1:",
      "={r0},={r3},={r4},={r5},={r6},={r7},={r8},0,1,2,3,4,5,6,~{r9},~{r10},~{r11},~{r12},~{ctr},~{xer},~{cr0},~{memory}"
      (iWORD %number, iWORD %a, iWORD %b, iWORD %c, iWORD %d, iWORD -1, iWORD 0)
  %result = extractvalue {iWORD, iWORD, iWORD, iWORD, iWORD, iWORD, iWORD} %registers, 1
  ret iWORD %result
}

; It points 0x7000 past the canary, and is r13 or r2 by the width.
define internal void @set_thread_pointer(iWORD %address) {
  %biased = add iWORD %address, 28928
  call void asm sideeffect ".if WORD == 64; mr 13, $0; .else; mr 2, $0; .endif", "r,~{memory}"(iWORD %biased)
  ret void
}

; Turns off the non-Java mode, in which AltiVec flushes denormals.
define internal void @set_mode(iWORD %mode) {
  call void asm sideeffect "vxor 0, 0, 0; mtvscr 0", "~{v0},~{memory}"()
  ret void
}
