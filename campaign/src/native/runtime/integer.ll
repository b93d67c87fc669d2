; The routines for 128-bit integers and for memory that llc calls.

define internal i128 @negate_if(i1 %condition, i128 %x) {
  %negated = sub i128 0, %x
  %result = select i1 %condition, i128 %negated, i128 %x
  ret i128 %result
}

define i128 @__udivti3(i128 %dividend, i128 %divisor) {
entry:
  br label %step
step:
  ; The dividend leaves at the top of %bits as the quotient enters at the bottom.
  %bits = phi i128 [%dividend, %entry], [%next_bits, %step]
  %rest = phi i128 [0, %entry], [%next_rest, %step]
  %count = phi i32 [128, %entry], [%next_count, %step]
  %incoming = lshr i128 %bits, 127
  %doubled = shl i128 %rest, 1
  %trial = or i128 %doubled, %incoming
  %fits = icmp uge i128 %trial, %divisor
  %taken = select i1 %fits, i128 %divisor, i128 0
  %next_rest = sub i128 %trial, %taken
  %moved = shl i128 %bits, 1
  %digit = zext i1 %fits to i128
  %next_bits = or i128 %moved, %digit
  %next_count = sub i32 %count, 1
  %is_done = icmp eq i32 %next_count, 0
  br i1 %is_done, label %done, label %step
done:
  ret i128 %next_bits
}

define i128 @__divti3(i128 %dividend, i128 %divisor) {
  %dividend_is_negative = icmp slt i128 %dividend, 0
  %divisor_is_negative = icmp slt i128 %divisor, 0
  %a = call i128 @negate_if(i1 %dividend_is_negative, i128 %dividend)
  %b = call i128 @negate_if(i1 %divisor_is_negative, i128 %divisor)
  %size = call i128 @__udivti3(i128 %a, i128 %b)
  %is_negative = xor i1 %dividend_is_negative, %divisor_is_negative
  %result = call i128 @negate_if(i1 %is_negative, i128 %size)
  ret i128 %result
}

define i128 @__umodti3(i128 %dividend, i128 %divisor) {
  %quotient = call i128 @__udivti3(i128 %dividend, i128 %divisor)
  %taken = mul i128 %quotient, %divisor
  %result = sub i128 %dividend, %taken
  ret i128 %result
}

define i128 @__modti3(i128 %dividend, i128 %divisor) {
  %quotient = call i128 @__divti3(i128 %dividend, i128 %divisor)
  %taken = mul i128 %quotient, %divisor
  %result = sub i128 %dividend, %taken
  ret i128 %result
}

define i128 @__muloti4(i128 %a, i128 %b, i32* %overflow) {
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

define i128 @__ashlti3(i128 %x, i32 %amount) {
  %by = zext i32 %amount to i128
  %result = shl i128 %x, %by
  ret i128 %result
}

define i128 @__lshrti3(i128 %x, i32 %amount) {
  %by = zext i32 %amount to i128
  %result = lshr i128 %x, %by
  ret i128 %result
}

define i128 @__ashrti3(i128 %x, i32 %amount) {
  %by = zext i32 %amount to i128
  %result = ashr i128 %x, %by
  ret i128 %result
}

define i8* @memset(i8* %to, i8 %byte, i64 %bytes) {
entry:
  br label %test
test:
  %index = phi i64 [0, %entry], [%next, %fill]
  %is_done = icmp eq i64 %index, %bytes
  br i1 %is_done, label %done, label %fill
fill:
  %at = getelementptr i8, i8* %to, i64 %index
  store volatile i8 %byte, i8* %at
  %next = add i64 %index, 1
  br label %test
done:
  ret i8* %to
}

define i8* @memmove(i8* %to, i8* %from, i64 %bytes) {
entry:
  %is_upward = icmp ult i8* %to, %from
  br label %test
test:
  %count = phi i64 [0, %entry], [%next, %copy]
  %is_done = icmp eq i64 %count, %bytes
  br i1 %is_done, label %done, label %copy
copy:
  %next = add i64 %count, 1
  %from_the_end = sub i64 %bytes, %next
  %index = select i1 %is_upward, i64 %count, i64 %from_the_end
  %read = getelementptr i8, i8* %from, i64 %index
  %write = getelementptr i8, i8* %to, i64 %index
  %byte = load volatile i8, i8* %read
  store volatile i8 %byte, i8* %write
  br label %test
done:
  ret i8* %to
}

@memcpy = alias i8* (i8*, i8*, i64), i8* (i8*, i8*, i64)* @memmove
