; The routines for 128-bit integers that llc calls on a 64-bit machine.

define weak i128 @__udivti3(i128 %dividend, i128 %divisor) {
  %result = call i128 @unsigned_quotient(i128 %dividend, i128 %divisor)
  ret i128 %result
}

define weak i128 @__divti3(i128 %dividend, i128 %divisor) {
  %result = call i128 @signed_quotient(i128 %dividend, i128 %divisor)
  ret i128 %result
}

define weak i128 @__umodti3(i128 %dividend, i128 %divisor) {
  %quotient = call i128 @unsigned_quotient(i128 %dividend, i128 %divisor)
  %taken = mul i128 %quotient, %divisor
  %result = sub i128 %dividend, %taken
  ret i128 %result
}

define weak i128 @__modti3(i128 %dividend, i128 %divisor) {
  %quotient = call i128 @signed_quotient(i128 %dividend, i128 %divisor)
  %taken = mul i128 %quotient, %divisor
  %result = sub i128 %dividend, %taken
  ret i128 %result
}

define weak i128 @__muloti4(i128 %a, i128 %b, i32* %overflow) {
  %wide_a = sext i128 %a to i256
  %wide_b = sext i128 %b to i256
  %exact = mul i256 %wide_a, %wide_b
  %result = trunc i256 %exact to i128
  %kept = sext i128 %result to i256
  %differs = icmp ne i256 %kept, %exact
  %flag = zext i1 %differs to i32
  store i32 %flag, i32* %overflow
  ret i128 %result
}

define weak i128 @__ashlti3(i128 %x, i32 %amount) {
  %by = zext i32 %amount to i128
  %result = shl i128 %x, %by
  ret i128 %result
}

define weak i128 @__lshrti3(i128 %x, i32 %amount) {
  %by = zext i32 %amount to i128
  %result = lshr i128 %x, %by
  ret i128 %result
}

define weak i128 @__ashrti3(i128 %x, i32 %amount) {
  %by = zext i32 %amount to i128
  %result = ashr i128 %x, %by
  ret i128 %result
}

define weak i128 @__multi3(i128 %a, i128 %b) {
  %result = mul i128 %a, %b
  ret i128 %result
}
