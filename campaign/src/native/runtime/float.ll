; Correctly rounded floating point in integers, so that neither the FP mode nor a float combine can reach it.
; Operands are the bits of a double, which holds every narrower value exactly. A finite one is
; significand * 2^exponent. A result is rounded once, to the format with %f fraction and %e exponent bits.

declare i128 @llvm.ctlz.i128(i128, i1)
declare i64 @llvm.smax.i64(i64, i64)
declare i64 @llvm.smin.i64(i64, i64)

define internal i64 @low_bits(i64 %count) {
  %above = shl i64 -1, %count
  %mask = xor i64 %above, -1
  ret i64 %mask
}

define internal i64 @leading_zeros(i128 %x) {
  %wide = call i128 @llvm.ctlz.i128(i128 %x, i1 false)
  %count = trunc i128 %wide to i64
  ret i64 %count
}

; Shifts by an amount that is clamped to 0..127.
define internal i128 @shift(i128 %x, i64 %amount, i1 %left) {
  %positive = call i64 @llvm.smax.i64(i64 %amount, i64 0)
  %clamped = call i64 @llvm.smin.i64(i64 %positive, i64 127)
  %by = zext i64 %clamped to i128
  %up = shl i128 %x, %by
  %down = lshr i128 %x, %by
  %result = select i1 %left, i128 %up, i128 %down
  ret i128 %result
}

; Shifts right, and sets bit 0 if anything was lost.
define internal i128 @shift_sticky(i128 %x, i64 %amount) {
  %kept = call i128 @shift(i128 %x, i64 %amount, i1 false)
  %back = call i128 @shift(i128 %kept, i64 %amount, i1 true)
  %is_inexact = icmp ne i128 %back, %x
  %sticky = zext i1 %is_inexact to i128
  %result = or i128 %kept, %sticky
  ret i128 %result
}

define internal i64 @magnitude(i64 %x) {
  %result = and i64 %x, u0x07fffffffffffffff
  ret i64 %result
}

define internal i1 @is_finite(i64 %x) {
  %size = call i64 @magnitude(i64 %x)
  %result = icmp ult i64 %size, u0x07ff0000000000000
  ret i1 %result
}

define internal i1 @is_nan(i64 %x) {
  %size = call i64 @magnitude(i64 %x)
  %result = icmp ugt i64 %size, u0x07ff0000000000000
  ret i1 %result
}

define internal i64 @exponent(i64 %x) {
  %size = call i64 @magnitude(i64 %x)
  %field = lshr i64 %size, 52
  %biased = call i64 @llvm.smax.i64(i64 %field, i64 1)
  %result = sub i64 %biased, 1075
  ret i64 %result
}

define internal i128 @significand(i64 %x) {
  %size = call i64 @magnitude(i64 %x)
  %fraction = and i64 %x, u0x0fffffffffffff
  %is_normal = icmp ne i64 %size, %fraction
  %hidden = select i1 %is_normal, i64 u0x010000000000000, i64 0
  %narrow = or i64 %fraction, %hidden
  %result = zext i64 %narrow to i128
  ret i128 %result
}

; Gives %size the sign that is the top bit of %sign.
define internal i64 @signed(i64 %sign, i64 %size, i64 %f, i64 %e) {
  %bit = lshr i64 %sign, 63
  %place = add i64 %f, %e
  %placed = shl i64 %bit, %place
  %result = or i64 %placed, %size
  ret i64 %result
}

; Rounds to nearest, ties to even. Every result passes through here.
define internal i64 @pack(i64 %sign, i128 %significand, i64 %exponent, i64 %f, i64 %e) {
  %all_ones = call i64 @low_bits(i64 %e)
  %bias = lshr i64 %all_ones, 1
  %zeros = call i64 @leading_zeros(i128 %significand)
  %normalized = call i128 @shift(i128 %significand, i64 %zeros, i1 true)
  %top = sub i64 127, %zeros
  %unbiased = add i64 %exponent, %top
  %biased = add i64 %unbiased, %bias
  %field = call i64 @llvm.smax.i64(i64 %biased, i64 1)
  %below_normal = sub i64 %field, %biased
  %excess = sub i64 125, %f
  %dropped = add i64 %excess, %below_normal
  ; Two bits are kept below the last place: the half, and whether anything is under it.
  %wide = call i128 @shift_sticky(i128 %normalized, i64 %dropped)
  %kept = trunc i128 %wide to i64
  %whole = lshr i64 %kept, 2
  %odd = and i64 %whole, 1
  %nudge = add i64 %odd, 1
  %nudged = add i64 %kept, %nudge
  %rounded = lshr i64 %nudged, 2
  ; The hidden bit, and any carry, add themselves to the exponent field.
  %capped = call i64 @llvm.smin.i64(i64 %field, i64 %all_ones)
  %base = sub i64 %capped, 1
  %placed = shl i64 %base, %f
  %sum = add i64 %placed, %rounded
  %infinity = shl i64 %all_ones, %f
  %overflows = icmp ugt i64 %sum, %infinity
  %nonzero = select i1 %overflows, i64 %infinity, i64 %sum
  %is_zero = icmp eq i128 %significand, 0
  %size = select i1 %is_zero, i64 0, i64 %nonzero
  %result = call i64 @signed(i64 %sign, i64 %size, i64 %f, i64 %e)
  ret i64 %result
}

; x * 2^n. A NaN is quieted, and keeps the top of its payload.
define internal i64 @scale(i64 %x, i64 %n, i64 %f, i64 %e) {
  %is_finite = call i1 @is_finite(i64 %x)
  br i1 %is_finite, label %finite, label %special
finite:
  %significand = call i128 @significand(i64 %x)
  %exponent = call i64 @exponent(i64 %x)
  %scaled = add i64 %exponent, %n
  %number = call i64 @pack(i64 %x, i128 %significand, i64 %scaled, i64 %f, i64 %e)
  ret i64 %number
special:
  %is_nan = call i1 @is_nan(i64 %x)
  %quiet_bit = select i1 %is_nan, i64 u0x08000000000000, i64 0
  %quiet = or i64 %x, %quiet_bit
  %dropped = sub i64 52, %f
  %moved = lshr i64 %quiet, %dropped
  %width = add i64 %f, %e
  %mask = call i64 @low_bits(i64 %width)
  %size = and i64 %moved, %mask
  %other = call i64 @signed(i64 %x, i64 %size, i64 %f, i64 %e)
  ret i64 %other
}

define internal i64 @narrow(i64 %x, i64 %f, i64 %e) {
  %result = call i64 @scale(i64 %x, i64 0, i64 %f, i64 %e)
  ret i64 %result
}

; From the format to a double.
define internal i64 @widen(i64 %x, i64 %f, i64 %e) {
  %width = add i64 %f, %e
  %to_top = sub i64 63, %width
  %sign = shl i64 %x, %to_top
  %all_ones = call i64 @low_bits(i64 %e)
  %high = lshr i64 %x, %f
  %field = and i64 %high, %all_ones
  %is_special = icmp eq i64 %field, %all_ones
  %mask = call i64 @low_bits(i64 %f)
  %fraction = and i64 %x, %mask
  br i1 %is_special, label %special, label %finite
special:
  %added = sub i64 52, %f
  %payload = shl i64 %fraction, %added
  %size = or i64 %payload, u0x07ff0000000000000
  %other = call i64 @signed(i64 %sign, i64 %size, i64 52, i64 11)
  ret i64 %other
finite:
  %one = call i64 @llvm.smin.i64(i64 %field, i64 1)
  %hidden = shl i64 %one, %f
  %bits = or i64 %hidden, %fraction
  %significand = zext i64 %bits to i128
  %biased = call i64 @llvm.smax.i64(i64 %field, i64 1)
  %bias = lshr i64 %all_ones, 1
  %offset = add i64 %bias, %f
  %exponent = sub i64 %biased, %offset
  %number = call i64 @pack(i64 %sign, i128 %significand, i64 %exponent, i64 52, i64 11)
  ret i64 %number
}

; To a whole double. %rule is 0 toward zero, 1 down, 2 up, 3 ties away, 4 ties to even.
define internal i64 @to_whole(i64 %x, i64 %rule) {
  %exponent = call i64 @exponent(i64 %x)
  %is_whole = icmp sge i64 %exponent, 0
  br i1 %is_whole, label %same, label %round
same:
  ret i64 %x
round:
  %significand = call i128 @significand(i64 %x)
  %quadrupled = shl i128 %significand, 2
  %dropped = sub i64 0, %exponent
  %quarters = call i128 @shift_sticky(i128 %quadrupled, i64 %dropped)
  %kept = trunc i128 %quarters to i64
  %whole = lshr i64 %kept, 2
  %odd = and i64 %whole, 1
  %to_even = add i64 %odd, 1
  %is_negative = icmp slt i64 %x, 0
  %outward_rule = select i1 %is_negative, i64 1, i64 2
  %is_outward = icmp eq i64 %rule, %outward_rule
  %is_away = icmp eq i64 %rule, 3
  %is_even = icmp eq i64 %rule, 4
  %directed = select i1 %is_outward, i64 3, i64 0
  %directed_or_away = select i1 %is_away, i64 2, i64 %directed
  %nudge = select i1 %is_even, i64 %to_even, i64 %directed_or_away
  %nudged = add i64 %kept, %nudge
  %rounded = lshr i64 %nudged, 2
  %wide = zext i64 %rounded to i128
  %result = call i64 @pack(i64 %x, i128 %wide, i64 0, i64 52, i64 11)
  ret i64 %result
}

; Toward zero. What does not fit is poison to the caller.
define internal i128 @to_integer(i64 %x) {
  %significand = call i128 @significand(i64 %x)
  %exponent = call i64 @exponent(i64 %x)
  %negated = sub i64 0, %exponent
  %raised = call i128 @shift(i128 %significand, i64 %exponent, i1 true)
  %size = call i128 @shift(i128 %raised, i64 %negated, i1 false)
  %is_negative = icmp slt i64 %x, 0
  %result = call i128 @negate_if(i1 %is_negative, i128 %size)
  ret i128 %result
}

define internal i64 @from_integer(i128 %n, i1 %is_signed, i64 %f, i64 %e) {
  %top_is_set = icmp slt i128 %n, 0
  %is_negative = and i1 %top_is_set, %is_signed
  %size = call i128 @negate_if(i1 %is_negative, i128 %n)
  %sign = sext i1 %is_negative to i64
  %result = call i64 @pack(i64 %sign, i128 %size, i64 0, i64 %f, i64 %e)
  ret i64 %result
}

; The exponent that puts the top bit of a term at bit 125. Zero gets one below any other.
define internal i64 @aligned_exponent(i128 %term, i64 %exponent) {
  %zeros = call i64 @leading_zeros(i128 %term)
  %room = sub i64 %zeros, 2
  %lowered = sub i64 %exponent, %room
  %is_zero = icmp eq i128 %term, 0
  %result = select i1 %is_zero, i64 -10000, i64 %lowered
  ret i64 %result
}

; A signed term, in units of 2^%unit.
define internal i128 @in_units(i64 %sign, i128 %term, i64 %exponent, i64 %unit) {
  %up = sub i64 %exponent, %unit
  %down = sub i64 %unit, %exponent
  %raised = call i128 @shift(i128 %term, i64 %up, i1 true)
  %size = call i128 @shift_sticky(i128 %raised, i64 %down)
  %is_negative = icmp slt i64 %sign, 0
  %result = call i128 @negate_if(i1 %is_negative, i128 %size)
  ret i128 %result
}

define internal i64 @fused(i64 %a, i64 %b, i64 %c, i64 %f, i64 %e) {
entry:
  %a_is_finite = call i1 @is_finite(i64 %a)
  %b_is_finite = call i1 @is_finite(i64 %b)
  %c_is_finite = call i1 @is_finite(i64 %c)
  %factors_are_finite = and i1 %a_is_finite, %b_is_finite
  %all_are_finite = and i1 %factors_are_finite, %c_is_finite
  br i1 %all_are_finite, label %finite, label %special
special:
  ; An infinite or NaN product involves no rounding, so the hardware may do this.
  %x = bitcast i64 %a to double
  %y = bitcast i64 %b to double
  %z = bitcast i64 %c to double
  %xy = fmul double %x, %y
  %xyz = fadd double %xy, %z
  %bits = bitcast double %xyz to i64
  %chosen = select i1 %factors_are_finite, i64 %c, i64 %bits
  %other = call i64 @narrow(i64 %chosen, i64 %f, i64 %e)
  ret i64 %other
finite:
  %a_significand = call i128 @significand(i64 %a)
  %b_significand = call i128 @significand(i64 %b)
  %addend = call i128 @significand(i64 %c)
  %a_exponent = call i64 @exponent(i64 %a)
  %b_exponent = call i64 @exponent(i64 %b)
  %addend_exponent = call i64 @exponent(i64 %c)
  %product = mul i128 %a_significand, %b_significand
  %product_exponent = add i64 %a_exponent, %b_exponent
  %product_sign = xor i64 %a, %b
  %product_unit = call i64 @aligned_exponent(i128 %product, i64 %product_exponent)
  %addend_unit = call i64 @aligned_exponent(i128 %addend, i64 %addend_exponent)
  %unit = call i64 @llvm.smax.i64(i64 %product_unit, i64 %addend_unit)
  ; Only a term 20 bits below the other loses bits, and then too little cancels for the sticky bit to surface.
  %first = call i128 @in_units(i64 %product_sign, i128 %product, i64 %product_exponent, i64 %unit)
  %second = call i128 @in_units(i64 %c, i128 %addend, i64 %addend_exponent, i64 %unit)
  %sum = add i128 %first, %second
  %is_negative = icmp slt i128 %sum, 0
  %is_zero = icmp eq i128 %sum, 0
  %size = call i128 @negate_if(i1 %is_negative, i128 %sum)
  %sum_sign = sext i1 %is_negative to i64
  %zero_sign = and i64 %product_sign, %c
  %sign = select i1 %is_zero, i64 %zero_sign, i64 %sum_sign
  %number = call i64 @pack(i64 %sign, i128 %size, i64 %unit, i64 %f, i64 %e)
  ret i64 %number
}

; The remainder of a division toward zero, as a double. It is always exact.
define internal i64 @remainder(i64 %x, i64 %y) {
entry:
  %x_size = call i64 @magnitude(i64 %x)
  %y_size = call i64 @magnitude(i64 %y)
  %x_is_special = icmp uge i64 %x_size, u0x07ff0000000000000
  %y_is_nan = call i1 @is_nan(i64 %y)
  %y_is_zero = icmp eq i64 %y_size, 0
  %y_is_bad = or i1 %y_is_nan, %y_is_zero
  %is_invalid = or i1 %x_is_special, %y_is_bad
  %is_smaller = icmp ult i64 %x_size, %y_size
  %is_plain = or i1 %is_invalid, %is_smaller
  br i1 %is_plain, label %plain, label %divide
plain:
  %answer = select i1 %is_invalid, i64 u0x07ff8000000000000, i64 %x
  ret i64 %answer
divide:
  %x_wide = call i128 @significand(i64 %x)
  %y_wide = call i128 @significand(i64 %y)
  %dividend = trunc i128 %x_wide to i64
  %divisor = trunc i128 %y_wide to i64
  %x_exponent = call i64 @exponent(i64 %x)
  %y_exponent = call i64 @exponent(i64 %y)
  %gap = sub i64 %x_exponent, %y_exponent
  br label %step
step:
  %rest = phi i64 [%dividend, %divide], [%reduced, %step]
  %left = phi i64 [%gap, %divide], [%still_left, %step]
  %taken = call i64 @llvm.smin.i64(i64 %left, i64 11)
  %raised = shl i64 %rest, %taken
  %reduced = urem i64 %raised, %divisor
  %still_left = sub i64 %left, %taken
  %is_done = icmp eq i64 %still_left, 0
  br i1 %is_done, label %done, label %step
done:
  %wide = zext i64 %reduced to i128
  %result = call i64 @pack(i64 %x, i128 %wide, i64 %y_exponent, i64 52, i64 11)
  ret i64 %result
}

; An integer that is ordered as the number is, with -0 below +0.
define internal i64 @rank(i64 %x) {
  %sign = ashr i64 %x, 63
  %flip = lshr i64 %sign, 1
  %result = xor i64 %x, %flip
  ret i64 %result
}

define internal i64 @extreme(i64 %x, i64 %y, i1 %wants_greater, i1 %nan_wins) {
  %x_rank = call i64 @rank(i64 %x)
  %y_rank = call i64 @rank(i64 %y)
  %is_greater = icmp sgt i64 %x_rank, %y_rank
  %x_is_better = icmp eq i1 %is_greater, %wants_greater
  %x_is_nan = call i1 @is_nan(i64 %x)
  %y_is_nan = call i1 @is_nan(i64 %y)
  %has_nan = or i1 %x_is_nan, %y_is_nan
  %x_wins_on_nan = icmp eq i1 %x_is_nan, %nan_wins
  %x_wins = select i1 %has_nan, i1 %x_wins_on_nan, i1 %x_is_better
  %result = select i1 %x_wins, i64 %x, i64 %y
  ret i64 %result
}

; The power of two that frexp takes out.
define internal i64 @binade(i64 %x) {
  %significand = call i128 @significand(i64 %x)
  %exponent = call i64 @exponent(i64 %x)
  %zeros = call i64 @leading_zeros(i128 %significand)
  %length = sub i64 128, %zeros
  %power = add i64 %exponent, %length
  %is_finite = call i1 @is_finite(i64 %x)
  %is_nonzero = icmp ne i128 %significand, 0
  %has_one = and i1 %is_finite, %is_nonzero
  %result = select i1 %has_one, i64 %power, i64 0
  ret i64 %result
}
