; report: no upstream report found
; run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; wrong-on: 22
; right-on: 19
; witness: <0xfffffc00,0> vscale=2; expected true, obtained false
; why: a clamp to [-1, 0] and a truncation to i1 become a plain truncation
; confirmed-by: execution

define <2 x i1> @f(<2 x i32> %v.1) {
  %v.2 = call <2 x i32> @llvm.smin.v2i32(<2 x i32> %v.1, <2 x i32> zeroinitializer)
  %v.3 = call <2 x i32> @llvm.smax.v2i32(<2 x i32> %v.2, <2 x i32> <i32 -1, i32 -1>)
  %v.4 = trunc <2 x i32> %v.3 to <2 x i1>
  ret <2 x i1> %v.4
}
declare <2 x i32> @llvm.smax.v2i32(<2 x i32>, <2 x i32>)
declare <2 x i32> @llvm.smin.v2i32(<2 x i32>, <2 x i32>)
