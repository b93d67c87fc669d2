; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; crashes-on: 22
; right-on: none
; why: the expansion of extract.last.active leaves nodes with no pattern, or never ends
; confirmed-by: execution

define i16 @f(<4 x i16> %v, <4 x i1> %mask, i16 %none) {
  %r = call i16 @llvm.experimental.vector.extract.last.active.v4i16(<4 x i16> %v, <4 x i1> %mask, i16 %none)
  ret i16 %r
}
