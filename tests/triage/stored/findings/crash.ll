; laneproof-finding: 1
; class: crash
; run: llc-16 -mtriple=x86_64-linux-gnu
; compiler: Debian LLVM version 16.0.6
; target: x86_64
; stage: X86 DAG->DAG Instruction Selection
; look: X86 DAG->DAG Instruction Selection: LLVM ERROR: Cannot select: fcanonicalize
; obtained: LLVM ERROR: Cannot select: 0x5634f18cad20: f32 = fcanonicalize 0x5634f18cacb0
; details: LLVM ERROR: Cannot select: 0x5634f18cad20: f32 = fcanonicalize 0x5634f18cacb0
; details:   0x5634f18cacb0: f32,ch = CopyFromReg 0x5634f1849840, Register:f32 %0
; details:     0x5634f18cac40: f32 = Register %0
; details: In function: f
; details: Stack dump:
; details: 0.	Program arguments: llc-16 -mtriple=x86_64-linux-gnu -filetype=obj -o -
; details: 1.	Running pass 'Function Pass Manager' on module '<stdin>'.
; details: 2.	Running pass 'X86 DAG->DAG Instruction Selection' on function '@f'
; details: Stack dump without symbol names (ensure you have llvm-symbolizer in your PATH or set the environment var `LLVM_SYMBOLIZER_PATH` to point to it):
; details: 0  libLLVM-16.so.1 0x00007fd5befc9ce6 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) + 54
; details: 1  libLLVM-16.so.1 0x00007fd5befc7f30 llvm::sys::RunSignalHandlers() + 80
; details: 2  libLLVM-16.so.1 0x00007fd5befca4bb
; details: 3  libc.so.6       0x00007fd5bde5a050
; details: 4  libc.so.6       0x00007fd5bdea8eec
; details: 5  libc.so.6       0x00007fd5bde59fb2 gsignal + 18
; details: 6  libc.so.6       0x00007fd5bde44472 abort + 211
; details: 7  libLLVM-16.so.1 0x00007fd5bef10ef5 llvm::report_fatal_error(llvm::Twine const&, bool) + 437
; details: 8  libLLVM-16.so.1 0x00007fd5bf7c6944
; details: 9  libLLVM-16.so.1 0x00007fd5bf7c5e68 llvm::SelectionDAGISel::SelectCodeCommon(llvm::SDNode*, unsigned char const*, unsigned int) + 15752
; details: 10 libLLVM-16.so.1 0x00007fd5c1963391
; details: 11 libLLVM-16.so.1 0x00007fd5bf7bdc6f llvm::SelectionDAGISel::DoInstructionSelection() + 431
; details: 12 libLLVM-16.so.1 0x00007fd5bf7bd351 llvm::SelectionDAGISel::CodeGenAndEmitDAG() + 1441
; details: 13 libLLVM-16.so.1 0x00007fd5bf7bc7b7 llvm::SelectionDAGISel::SelectAllBasicBlocks(llvm::Function const&) + 5015
; details: 14 libLLVM-16.so.1 0x00007fd5bf7ba7ef llvm::SelectionDAGISel::runOnMachineFunction(llvm::MachineFunction&) + 1839
; details: 15 libLLVM-16.so.1 0x00007fd5c195af3f
; details: 16 libLLVM-16.so.1 0x00007fd5bf353d2b llvm::MachineFunctionPass::runOnFunction(llvm::Function&) + 635
; details: 17 libLLVM-16.so.1 0x00007fd5bf10045d llvm::FPPassManager::runOnFunction(llvm::Function&) + 653
; details: 18 libLLVM-16.so.1 0x00007fd5bf1060a3 llvm::FPPassManager::runOnModule(llvm::Module&) + 51
; details: 19 libLLVM-16.so.1 0x00007fd5bf100b15 llvm::legacy::PassManagerImpl::run(llvm::Module&) + 965
; details: 20 llc-16          0x00005634ce7cf669 main + 9177
; details: 21 libc.so.6       0x00007fd5bde4524a
; details: 22 libc.so.6       0x00007fd5bde45305 __libc_start_main + 133
; details: 23 llc-16          0x00005634ce7ca4a1 _start + 33

define float @f(float %v) {
  %r = call float @llvm.canonicalize.f32(float %v)
  ret float %r
}

declare float @llvm.canonicalize.f32(float)
