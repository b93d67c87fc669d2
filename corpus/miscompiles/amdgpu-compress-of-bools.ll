; report: not searched for upstream
; run: llc -mtriple=amdgcn-- -mcpu=gfx1100
; also-run: llc -mtriple=riscv64-linux-gnu -mattr=+v,+m,+d
; wrong-on: 22
; right-on: none
; witness: <0,0,0,0> <0,0,0,0> <0,0,1,0>; expected <0,0,1,0>, obtained <0,0,0,0>
; why: compress goes through the stack, where each lane of one bit is stored as the vector's whole byte
; confirmed-by: reading

define <4 x i1> @f(<4 x i1> %a, <4 x i1> %mask, <4 x i1> %rest) {
  %r = call <4 x i1> @llvm.experimental.vector.compress.v4i1(<4 x i1> %a, <4 x i1> %mask, <4 x i1> %rest)
  ret <4 x i1> %r
}

declare <4 x i1> @llvm.experimental.vector.compress.v4i1(<4 x i1>, <4 x i1>, <4 x i1>)
