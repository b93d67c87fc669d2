; RUN: opt-22 -S -passes=instcombine %s | laneproof verify %s --against -

define <4 x i32> @reverse_twice(<4 x i32> %x) {
  %once = shufflevector <4 x i32> %x, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %twice = shufflevector <4 x i32> %once, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 poison, i32 0>
  ret <4 x i32> %twice
}
