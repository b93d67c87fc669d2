; report: llvm/llvm-project#93769 is on the same fold
; run: opt -passes=instcombine
; wrong-on: 16 19 22
; right-on: none
; witness: 0x93ba denormals=positive-zero; expected -0.0 0x8000 or denormal -8.940697e-7 0x800f, obtained 0.0 0x0000
; why: fneg is moved through a multiply, though under positive-zero the sign of a flushed result then differs
; confirmed-by: reading

define half @f(half %a0) "denormal-fp-math"="dynamic,dynamic" {
  %v.2 = fmul half 0xH93BA, %a0
  %v.3 = fneg half %v.2
  ret half %v.3
}
