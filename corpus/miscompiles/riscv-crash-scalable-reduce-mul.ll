; report: not searched for
; run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; crashes-on: 19 22
; right-on: none
; why: the product of a scalable vector is expanded with shuffles that only a fixed one can have
; confirmed-by: execution

define i8 @f(<vscale x 8 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.mul.nxv8i8(<vscale x 8 x i8> %v)
  ret i8 %r
}
