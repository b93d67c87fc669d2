; report: not searched for
; run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr9
; crashes-on: 22
; right-on: none
; why: a bitcast of half to <16 x i1> leaves an any_extend with no pattern
; confirmed-by: execution

define <16 x i1> @f(i1 %a0, half %a3, half %v.1) {
  %v.2 = select i1 %a0, half %v.1, half %a3
  %v.3 = bitcast half %v.2 to <16 x i1>
  ret <16 x i1> %v.3
}
