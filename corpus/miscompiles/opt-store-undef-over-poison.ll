; report: llvm/llvm-project#86261
; run: opt -passes=instcombine
; wrong-on: 16 19 22
; right-on: none
; witness: expected undef bits 0x??, obtained poison
; why: a store of undef is dropped, which leaves poison where there should be undef
; confirmed-by: proof

define void @f(ptr %p) {
  store i16 undef, ptr %p, align 2
  ret void
}
