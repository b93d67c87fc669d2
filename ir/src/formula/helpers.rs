//! Formulas that other formulas call.

pub(super) const HELPERS: &[(&str, &str)] = &[
    ("not", "xor(a, -1)"),
    ("nonzero", "icmp.ne(a, 0)"),
    ("low_mask", "select(icmp.ult(a, w), sub(shl(1, a), 1), -1)"),
    ("sext_inreg", "n = sub(w, b); ashr(shl(a, n), n)"),
    ("amount", "and(resize.a(b), sub(w, 1))"),
    ("u24", "and(a, 16777215)"),
    ("i24", "sext_inreg(a, 24)"),
    ("smed3", "smax(smin(a, b), smin(smax(a, b), c))"),
    ("umed3", "umax(umin(a, b), umin(umax(a, b), c))"),
    ("carry", "icmp.ult(add(a, b), a)"),
    ("add_carry", "add(add(a, b), zext.a(c))"),
    ("carry_out", "or(carry(a, b), carry(add(a, b), zext.a(c)))"),
    ("sub_borrow", "sub(sub(a, b), zext.a(c))"),
    ("borrow_out", "or(icmp.ult(a, b), icmp.ult(sub(a, b), zext.a(c)))"),
    ("blend", "or(and(a, b), and(not(a), c))"),
    ("first_high_bit", "select(nonzero(a), ctlz(a, 0), -1)"),
    ("first_low_bit", "select(nonzero(a), cttz(a, 0), -1)"),
    ("first_unlike_sign", "first_high_bit(xor(a, ashr(a, sub(w, 1))))"),
    ("unsigned_field", "and(lshr(a, b), low_mask(c))"),
    ("signed_field", "select(nonzero(c), sext_inreg(ashr(a, b), umax(umin(c, w), 1)), 0)"),
    ("byte_to_float", "uitofp.f32(trunc.i8(lshr(a, b)))"),
    ("flush", "select(is_fpclass(a, sub), copysign(0.0, a), a)"),
    ("moved_as_float", "select(is_fpclass(a, qnan), a, fcanonicalize(a))"),
    ("field_at_top", "shl(a, sub.nuw(sub.nuw(w, resize.a(b)), resize.a(c)))"),
    ("flushing_mad", "flush(fadd(flush(fmul(flush(a), flush(b))), flush(c)))"),
    ("extended", "select(b, sext.i32(a), zext.i32(a))"),
    ("table_bit", "sext.a(trunc.i1(lshr(b, c)))"),
    ("by_table", "blend(a, blend(b, table_bit(a, c, 3), table_bit(a, c, 2)), blend(b, table_bit(a, c, 1), table_bit(a, c, 0)))"),
    ("byte_differences", "add(reduce_add(zext.i32(abdu(parts.i8(a), parts.i8(b)))), c)"),
    // The zero bytes of `b` do not count.
    ("masked_differences", "y = parts.i8(b); add(reduce_add(zext.i32(select(nonzero(y), abdu(parts.i8(a), y), 0))), c)"),
    (
        "half_toward_zero",
        "h = fptrunc.f16(a); select(fcmp.ogt(fabs(fpext.f32(h)), fabs(a)), fcanonicalize(sub(h, 1)), h)",
    ),
    ("below_one", "select(fcmp.oeq(a, 1.0), sub(a, 1), a)"),
    ("neighbour", "add(a, select(arbitrary(nonzero(a)), 1, -1))"),
    // `a`, or perhaps its neighbour `b` if `c` allows that and both are normal.
    ("perhaps", "select(and(and(c, arbitrary(c)), and(is_fpclass(a, norm), is_fpclass(b, norm))), b, a)"),
    // A value within `c` units in the last place, at most one, of the double `b`, which rounds to `a`.
    (
        "near",
        "n = neighbour(a); x = fpext.f64(n); unit = fabs(fsub(x, fpext.f64(a)));
         perhaps(a, n, fcmp.ole(fabs(fsub(x, b)), fmul(unit, c)))",
    ),
    // The product in doubles is exact, and tells on which side of the rounded quotient the exact one lies. That of a
    // power of two is exact, as in AMD's examples.
    (
        "reciprocal_within_an_ulp",
        "r = fdiv(1.0, a); n = neighbour(r); p = fmul(fpext.f64(r), fpext.f64(a));
         perhaps(r, n, select(icmp.ugt(n, r), fcmp.olt(p, 1.0), fcmp.ogt(p, 1.0)))",
    ),
    // A double within 2^29 units in the last place.
    (
        "of_single_precision",
        "e = sext.a(arbitrary(trunc.i31(a))); n = add(a, e);
         select(and(icmp.ule(abs(e, 0), 536870912), and(is_fpclass(a, norm), is_fpclass(n, norm))), n, a)",
    ),
    ("in_classes", "n = class_bit(a); nonzero(and(n, resize.i32(b)))"),
    (
        "class_bit",
        "p = select(is_fpclass(a, zero), i32(1), select(is_fpclass(a, sub), i32(2), select(is_fpclass(a, norm), i32(3), 4)));
         n = select(is_fpclass(a, ninf|nnorm|nsub|nzero), sub(6, p), add(p, 5));
         shl(1, select(is_fpclass(a, nan), zext.i32(is_fpclass(a, qnan)), n))",
    ),
];
