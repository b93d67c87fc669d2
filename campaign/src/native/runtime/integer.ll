; Arithmetic on 128-bit integers.

define internal i128 @negate_if(i1 %condition, i128 %x) {
  %negated = sub i128 0, %x
  %result = select i1 %condition, i128 %negated, i128 %x
  ret i128 %result
}

define internal i128 @unsigned_quotient(i128 %dividend, i128 %divisor) {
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

define internal i128 @signed_quotient(i128 %dividend, i128 %divisor) {
  %dividend_is_negative = icmp slt i128 %dividend, 0
  %divisor_is_negative = icmp slt i128 %divisor, 0
  %a = call i128 @negate_if(i1 %dividend_is_negative, i128 %dividend)
  %b = call i128 @negate_if(i1 %divisor_is_negative, i128 %divisor)
  %size = call i128 @unsigned_quotient(i128 %a, i128 %b)
  %is_negative = xor i1 %dividend_is_negative, %divisor_is_negative
  %result = call i128 @negate_if(i1 %is_negative, i128 %size)
  ret i128 %result
}
