; Input for `laneproof combine examples/combine.ll --target x86_64`.

; Two lanes of %v, each beside a zero, put in place one at a time.
define <4 x i8> @spread(<4 x i8> %v) {
  %first = extractelement <4 x i8> %v, i32 0
  %second = extractelement <4 x i8> %v, i32 1
  %half = insertelement <4 x i8> zeroinitializer, i8 %first, i32 0
  %r = insertelement <4 x i8> %half, i8 %second, i32 2
  ret <4 x i8> %r
}

define float @smaller(float %x, float %y) {
  %less = fcmp olt float %x, %y
  %r = select i1 %less, float %x, float %y
  ret float %r
}
