; laneproof-finding: 1
; class: crash
; run: llc-16 -mtriple=x86_64-linux-gnu
; compiler: Debian LLVM version 16.0.6
; target: x86_64
; stage: X86 DAG->DAG Instruction Selection
; look: X86 DAG->DAG Instruction Selection: LLVM ERROR: Cannot select: fcanonicalize
; obtained: LLVM ERROR: Cannot select: 0x55d364d9fd50: f32 = fcanonicalize 0x55d364d9fce0
; details: LLVM ERROR: Cannot select: 0x55d364d9fd50: f32 = fcanonicalize 0x55d364d9fce0
; details:   0x55d364d9fce0: f32,ch = CopyFromReg 0x55d364d1e880, Register:f32 %0
; details:     0x55d364d9fc70: f32 = Register %0
; details: In function: f
; details: PLEASE submit a bug report to https://github.com/llvm/llvm-project/issues/ and include the crash backtrace.
; details: Stack dump:
; details: 0.	Program arguments: llc-16 -mtriple=x86_64-linux-gnu -filetype=obj -o -
; details: 1.	Running pass 'Function Pass Manager' on module '<stdin>'.
; details: 2.	Running pass 'X86 DAG->DAG Instruction Selection' on function '@f'
; details: Stack dump without symbol names (ensure you have llvm-symbolizer in your PATH or set the environment var `LLVM_SYMBOLIZER_PATH` to point to it):
; details: 0  libLLVM-16.so.1 0x00007fa8fdfc9ce6 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) + 54
; details: 1  libLLVM-16.so.1 0x00007fa8fdfc7f30 llvm::sys::RunSignalHandlers() + 80
; details: 2  libLLVM-16.so.1 0x00007fa8fdfca4bb
; details: 3  libc.so.6       0x00007fa8fce5a050
; details: 4  libc.so.6       0x00007fa8fcea8eec
; details: 5  libc.so.6       0x00007fa8fce59fb2 gsignal + 18
; details: 6  libc.so.6       0x00007fa8fce44472 abort + 211
; details: 7  libLLVM-16.so.1 0x00007fa8fdf10ef5 llvm::report_fatal_error(llvm::Twine const&, bool) + 437
; details: 8  libLLVM-16.so.1 0x00007fa8fe7c6944
; details: 9  libLLVM-16.so.1 0x00007fa8fe7c5e68 llvm::SelectionDAGISel::SelectCodeCommon(llvm::SDNode*, unsigned char const*, unsigned int) + 15752
; details: 10 libLLVM-16.so.1 0x00007fa900963391
; details: 11 libLLVM-16.so.1 0x00007fa8fe7bdc6f llvm::SelectionDAGISel::DoInstructionSelection() + 431
; details: 12 libLLVM-16.so.1 0x00007fa8fe7bd351 llvm::SelectionDAGISel::CodeGenAndEmitDAG() + 1441
; details: 13 libLLVM-16.so.1 0x00007fa8fe7bc7b7 llvm::SelectionDAGISel::SelectAllBasicBlocks(llvm::Function const&) + 5015
; details: 14 libLLVM-16.so.1 0x00007fa8fe7ba7ef llvm::SelectionDAGISel::runOnMachineFunction(llvm::MachineFunction&) + 1839
; details: 15 libLLVM-16.so.1 0x00007fa90095af3f
; details: 16 libLLVM-16.so.1 0x00007fa8fe353d2b llvm::MachineFunctionPass::runOnFunction(llvm::Function&) + 635
; details: 17 libLLVM-16.so.1 0x00007fa8fe10045d llvm::FPPassManager::runOnFunction(llvm::Function&) + 653
; details: 18 libLLVM-16.so.1 0x00007fa8fe1060a3 llvm::FPPassManager::runOnModule(llvm::Module&) + 51
; details: 19 libLLVM-16.so.1 0x00007fa8fe100b15 llvm::legacy::PassManagerImpl::run(llvm::Module&) + 965
; details: 20 llc-16          0x000055d361731669 main + 9177
; details: 21 libc.so.6       0x00007fa8fce4524a
; details: 22 libc.so.6       0x00007fa8fce45305 __libc_start_main + 133
; details: 23 llc-16          0x000055d36172c4a1 _start + 33

define float @f(float %v) {
  %r = call float @llvm.canonicalize.f32(float %v)
  ret float %r
}

declare float @llvm.canonicalize.f32(float)
