; report: llvm/llvm-project#137998
; run: llc -mtriple=aarch64-linux-gnu
; wrong-on: 16 22
; right-on: 19
; witness: 0x8000000000000000; expected -0.0 0x8000000000000000, obtained 0.0 0x0000000000000000
; why: compare and select become fmaxnm, which orders the zeros, with no nsz
; confirmed-by: execution

define double @f(double %x) {
  %below = fcmp olt double %x, 0.0
  %r = select nnan i1 %below, double 0.0, double %x
  ret double %r
}
