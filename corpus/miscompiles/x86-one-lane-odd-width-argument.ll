; report: no upstream report found
; run: llc -mtriple=x86_64-linux-gnu
; wrong-on: 16 19 22
; right-on: none
; witness: <0x7ffffffffffffff3>; expected 1125899906842623 0x0003ffffffffffff, obtained 2251799813685247 0x0007ffffffffffff
; why: the bits above a <1 x i63> argument are taken to be clear, though no caller clears them
; confirmed-by: execution

define <1 x i63> @f(<1 x i63> %x) {
  %r = lshr <1 x i63> %x, <i63 13>
  ret <1 x i63> %r
}
