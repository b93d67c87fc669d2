; expect: unsupported: a call of @llvm.x86.nonsense.pavg.zzz
; why: no such intrinsic exists
define <16 x i8> @src(<16 x i8> %a, <16 x i8> %b) {
 %r = call <16 x i8> @llvm.x86.nonsense.pavg.zzz(<16 x i8> %a, <16 x i8> %b)
 ret <16 x i8> %r
}
define <16 x i8> @tgt(<16 x i8> %a, <16 x i8> %b) {
 %r = call <16 x i8> @llvm.x86.sse2.pavg.b(<16 x i8> %b, <16 x i8> %a)
 ret <16 x i8> %r
}
