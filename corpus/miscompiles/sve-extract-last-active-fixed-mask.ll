; report: not searched for
; run: llc -mtriple=aarch64-linux-gnu -mattr=+sve
; also-run: llc -mtriple=armv8a-none-eabihf -mattr=+neon,+fullfp16
; also-run: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; wrong-on: 22
; right-on: none
; witness: <0,0,0,0,0,0,0,0,0,0,0,0,0,0,2,0> <1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0> 0 vscale=1; expected 0, obtained 2
; why: the lane numbers are masked with a fixed-length mask whose bits have not been extended to whole lanes
; confirmed-by: execution

define i8 @f(<16 x i8> %v, <16 x i1> %mask, i8 %other) {
  %r = call i8 @llvm.experimental.vector.extract.last.active.v16i8(<16 x i8> %v, <16 x i1> %mask, i8 %other)
  ret i8 %r
}
