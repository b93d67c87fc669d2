; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; crashes-on: 22
; right-on: none
; why: a partial reduction of masks leaves an extension with no pattern
; confirmed-by: execution

define <2 x i1> @f(<2 x i1> %a, <4 x i1> %b) {
  %r = call <2 x i1> @llvm.vector.partial.reduce.add.v2i1.v4i1(<2 x i1> %a, <4 x i1> %b)
  ret <2 x i1> %r
}
