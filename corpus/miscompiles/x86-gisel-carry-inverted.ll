; report: not searched for upstream
; run: llc -mtriple=x86_64-linux-gnu -global-isel
; wrong-on: 22
; right-on: 19
; witness: 0 0; expected 0, obtained 0x10000000000000000
; why: the carry is saved with setb and restored with `cmp 1`, which sets it just when it was clear
; confirmed-by: execution

define i128 @f(i128 %a, i128 %b) {
  %r = add i128 %a, %b
  ret i128 %r
}
