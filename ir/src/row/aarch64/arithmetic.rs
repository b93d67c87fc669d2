//! What one lane of an instruction computes, for NEON and SVE alike, by Arm's mnemonic.

use crate::formula::{Builder, Formula, lane_width, number};
use crate::row::{Meaning, formula, steps};
use crate::{Op, Operand, Result};

/// In a name, `?` is `s` or `u`. In its formula, `?ext` and `?shr` then are the signed or the unsigned operation.
const FORMULAS: &[(&str, &str)] = &[
    ("add", "add(a, b)"),
    ("sub", "sub(a, b)"),
    ("mul", "mul(a, b)"),
    ("and", "and(a, b)"),
    ("orr", "or(a, b)"),
    ("eor", "xor(a, b)"),
    ("bic", "and(a, not(b))"),
    ("orn", "or(a, not(b))"),
    ("nand", "not(and(a, b))"),
    ("nor", "not(or(a, b))"),
    ("not", "not(a)"),
    ("cnot", "zext.a(icmp.eq(a, 0))"),
    ("neg", "sub(0, a)"),
    ("abs", "abs(a, 0)"),
    ("clz", "ctlz(a, 0)"),
    ("cnt", "ctpop(a)"),
    ("rbit", "bitreverse(a)"),
    ("revb", "bswap(a)"),
    ("revh", "t = bswap(a); m = 71777214294589695; or(shl(and(t, m), 8), and(lshr(t, 8), m))"),
    ("revw", "fshl(a, a, 32)"),
    ("?xtb", "?ext.a(trunc.i8(a))"),
    ("?xth", "?ext.a(trunc.i16(a))"),
    ("?xtw", "?ext.a(trunc.i32(a))"),
    ("lsl", "select(icmp.ult(b, w), shl(a, b), 0)"),
    ("lsr", "select(icmp.ult(b, w), lshr(a, b), 0)"),
    ("asr", "ashr(a, umin(b, sub(w, 1)))"),
    ("asrd", "select(icmp.ult(b, w), ashr(select(icmp.slt(a, 0), add(a, not(shl(-1, b))), a), b), 0)"),
    ("?rshr", "t = ?shr(a, sub(b, 1)); add(?shr(t, 1), and(t, 1))"),
    ("?mulh", "mulh?(a, b)"),
    ("mla", "add(a, mul(b, c))"),
    ("mls", "sub(a, mul(b, c))"),
    ("mad", "add(c, mul(a, b))"),
    ("msb", "sub(c, mul(a, b))"),
    ("?aba", "add(a, abd?(b, c))"),
    ("?clamp", "?min(?max(b, a), c)"),
    ("bsl", "blend(c, a, b)"),
    ("bsl1n", "blend(c, not(a), b)"),
    ("bsl2n", "blend(c, a, not(b))"),
    ("nbsl", "not(blend(c, a, b))"),
    ("cls", "sub(ctlz(xor(a, ashr(a, sub(w, 1))), 0), 1)"),
    ("?max", "?max(a, b)"),
    ("?min", "?min(a, b)"),
    ("?abd", "abd?(a, b)"),
    ("?div", "select(nonzero(b), ?div(a, b), 0)"),
    ("?hadd", "trunc.a(lshr(add(?ext.wide(a), ?ext.wide(b)), 1))"),
    ("?rhadd", "trunc.a(lshr(add(add(?ext.wide(a), ?ext.wide(b)), 1), 1))"),
    ("?hsub", "trunc.a(lshr(sub(?ext.wide(a), ?ext.wide(b)), 1))"),
    ("?qadd", "?add_sat(a, b)"),
    ("?qsub", "?sub_sat(a, b)"),
    ("suqadd", "truncate_ssat_s.a(add(sext.wide(a), zext.wide(b)))"),
    ("usqadd", "truncate_ssat_u.a(add(zext.wide(a), sext.wide(b)))"),
    ("sqabs", "select(icmp.slt(a, 0), ssub_sat(0, a), a)"),
    ("sqneg", "ssub_sat(0, a)"),
    ("sqdmulh", "truncate_ssat_s.a(ashr(mul(sext.wide(a), sext.wide(b)), sub(w, 1)))"),
    ("sqrdmulh", "p = mul(sext.wide(a), sext.wide(b)); truncate_ssat_s.a(ashr(add(ashr(p, sub(w, 2)), 1), 1))"),
    (
        "sqrdmlah",
        "p = mul(sext.wide(b), sext.wide(c));
         truncate_ssat_s.a(add(sext.wide(a), ashr(add(ashr(p, sub(w, 2)), 1), 1)))",
    ),
    (
        "sqrdmlsh",
        "p = sub(0, mul(sext.wide(b), sext.wide(c)));
         truncate_ssat_s.a(add(sext.wide(a), ashr(add(ashr(p, sub(w, 2)), 1), 1)))",
    ),
    ("sqshlu", "select(icmp.slt(a, 0), 0, ushl_sat(a, b))"),
    ("sli", "or(shl(b, c), and(a, not(shl(-1, c))))"),
    ("sri", "n = sub(c, 1); or(lshr(lshr(b, n), 1), and(a, not(lshr(lshr(-1, n), 1))))"),
    ("eor3", "xor(xor(a, b), c)"),
    ("bcax", "xor(a, and(b, not(c)))"),
    ("rax1", "xor(a, fshl(b, b, 1))"),
    ("xar", "t = xor(a, b); fshr(t, t, c)"),
    // The result has lanes twice as wide.
    ("?addl", "add(?ext.wide(a), ?ext.wide(b))"),
    ("?subl", "sub(?ext.wide(a), ?ext.wide(b))"),
    ("?abdl", "zext.wide(abd?(a, b))"),
    ("?mull", "mul(?ext.wide(a), ?ext.wide(b))"),
    ("sqdmull", "p = mul(sext.wide(a), sext.wide(b)); sadd_sat(p, p)"),
    ("?addlp", "add(?ext.wide(even(a)), ?ext.wide(odd(a)))"),
    // The result has lanes half as wide.
    ("addhn", "trunc.r(lshr(add(a, b), lshr(w, 1)))"),
    ("subhn", "trunc.r(lshr(sub(a, b), lshr(w, 1)))"),
    ("raddhn", "n = lshr(w, 1); trunc.r(lshr(add(add(a, b), shl(1, sub(n, 1))), n))"),
    ("rsubhn", "n = lshr(w, 1); trunc.r(lshr(add(sub(a, b), shl(1, sub(n, 1))), n))"),
    ("?qxtn", "truncate_?sat_?.r(a)"),
    ("sqxtun", "truncate_ssat_u.r(a)"),
    ("shrn", "trunc.r(lshr(a, b))"),
    ("rshrn", "t = lshr(a, sub(b, 1)); trunc.r(add(lshr(t, 1), and(t, 1)))"),
    ("?qshrn", "truncate_?sat_?.r(?shr(a, b))"),
    ("sqshrun", "truncate_ssat_u.r(ashr(a, b))"),
    ("?qrshrn", "t = ?shr(a, sub(b, 1)); truncate_?sat_?.r(add(?shr(t, 1), and(t, 1)))"),
    ("sqrshrun", "t = ashr(a, sub(b, 1)); truncate_ssat_u.r(add(ashr(t, 1), and(t, 1)))"),
    ("fadd", "fadd(a, b)"),
    ("fsub", "fsub(a, b)"),
    ("fmul", "fmul(a, b)"),
    ("fdiv", "fdiv(a, b)"),
    ("fabs", "fabs(a)"),
    ("fneg", "fneg(a)"),
    ("fsqrt", "sqrt(a)"),
    ("frinta", "round(a)"),
    ("frinti", "roundeven(a)"),
    ("frintm", "floor(a)"),
    ("frintn", "roundeven(a)"),
    ("frintp", "ceil(a)"),
    ("frintx", "roundeven(a)"),
    ("frintz", "ftrunc(a)"),
    ("fmla", "fma(b, c, a)"),
    ("fmls", "fma(fneg(b), c, a)"),
    ("fnmla", "fma(fneg(b), c, fneg(a))"),
    ("fnmls", "fma(b, c, fneg(a))"),
    ("fmad", "fma(a, b, c)"),
    ("fmsb", "fma(fneg(a), b, c)"),
    ("fnmad", "fma(fneg(a), b, fneg(c))"),
    ("fnmsb", "fma(a, b, fneg(c))"),
    // Rounds to odd: toward zero, with the last bit set if anything was lost.
    (
        "fcvtxn",
        "t = fptrunc.f32(a); x = fpext.f64(t); down = sub(t, zext.i32(fcmp.ogt(fabs(x), fabs(a))));
         select(fcmp.one(x, a), fcanonicalize(or(down, 1)), t)",
    ),
    ("?cvtf", "?itofp.r(a)"),
    ("fabd", "fabs(fsub(a, b))"),
    ("fmax", "aarch64_fmax(a, b)"),
    ("fmin", "aarch64_fmin(a, b)"),
    ("fmaxnm", "fmaxnm(a, b)"),
    ("fminnm", "fminnm(a, b)"),
    ("fmulx", "p = fmul(a, b); select(and(fcmp.ord(a, b), fcmp.uno(p, p)), copysign(2.0, xor(a, b)), p)"),
    ("frecps", "p = fma(fneg(a), b, 2.0); select(and(fcmp.ord(a, b), fcmp.uno(p, p)), 2.0, p)"),
    // Halving the greater factor rounds nothing that shows.
    (
        "frsqrts",
        "x = select(fcmp.oge(fabs(a), fabs(b)), fmul(a, 0.5), a); y = select(fcmp.olt(fabs(a), fabs(b)), fmul(b, 0.5), b);
         p = fma(fneg(x), y, 1.5); select(and(fcmp.ord(a, b), fcmp.uno(p, p)), 1.5, p)",
    ),
    ("fcvtz?", "fpto?i_sat.r(a)"),
    ("fcvta?", "fpto?i_sat.r(round(a))"),
    ("fcvtm?", "fpto?i_sat.r(floor(a))"),
    ("fcvtn?", "fpto?i_sat.r(roundeven(a))"),
    ("fcvtp?", "fpto?i_sat.r(ceil(a))"),
];

/// `text` for the signed or the unsigned instruction.
pub(super) fn with_sign(text: &str, sign: char) -> String {
    let [extend, shift] = if sign == 's' { ["sext", "ashr"] } else { ["zext", "lshr"] };
    text.replace("?ext", extend).replace("?shr(", &format!("{shift}(")).replace('?', &sign.to_string())
}

pub(super) fn text(name: &str) -> String {
    let mut signed = FORMULAS.iter().flat_map(|row| [(row, 's'), (row, 'u')]);
    let found = signed.find(|((pattern, _), sign)| {
        pattern.len() == name.len()
            && pattern.chars().zip(name.chars()).all(|(a, b)| b == if a == '?' { *sign } else { a })
    });
    found.map(|((_, text), sign)| with_sign(text, sign)).unwrap_or_else(|| panic!("`{name}` has no formula"))
}

pub(super) fn lanewise(name: &str) -> Meaning {
    formula(text(name))
}

/// `sshl`, `uqrshl` and their kin: left by the signed `amount`, or right if that is negative.
pub(super) fn shift(name: &str, amount: &str) -> Meaning {
    let is_signed = name.starts_with('s');
    let left = match (name.contains('q'), is_signed) {
        (false, _) => "select(icmp.ult(s, w), shl(a, s), 0)",
        (true, true) => "sshl_sat(a, umin(s, sub(w, 1)))",
        (true, false) => "select(icmp.ult(s, w), ushl_sat(a, s), sext.a(nonzero(a)))",
    };
    let shifted = if is_signed { "ashr(a, umin(n, sub(w, 1)))" } else { "select(icmp.ult(n, w), lshr(a, n), 0)" };
    let (count, right) = if name.contains('r') { ("not(s)", "add(?shr(t, 1), and(t, 1))") } else { ("sub(0, s)", "t") };
    let text = format!("s = {amount}; n = {count}; t = {shifted}; select(icmp.slt(s, 0), {right}, {left})");
    formula(with_sign(&text, if is_signed { 's' } else { 'u' }))
}

/// Changes the operands before `meaning` sees them.
pub(super) fn after(
    change: impl Fn(&mut Builder, &[Operand]) -> Result<Vec<Operand>> + Send + Sync + 'static,
    meaning: Meaning,
) -> Meaning {
    steps(move |builder, operands, result| {
        let operands = change(builder, operands)?;
        meaning.expand(builder, &operands, result)
    })
}

/// The operands are the results of a formula of the row's own.
pub(super) fn of(operands: impl Into<String>, meaning: Meaning) -> Meaning {
    let text = operands.into();
    let change = move |builder: &mut Builder, operands: &[Operand]| {
        let (parsed, first) = (Formula::of_row(&text), builder.ty(&operands[0]));
        builder.expand(parsed, &operands[..parsed.operand_count()], &first)
    };
    after(change, meaning)
}

/// The value of an operand that its form makes a literal.
pub(super) fn literal(operand: &Operand) -> u32 {
    crate::formula::bits_of(operand).expect("the form asks for a literal").low_word() as u32
}

/// The last operand is a literal, which goes with every lane of the one before it.
pub(super) fn by_literal(meaning: Meaning) -> Meaning {
    let change = |builder: &mut Builder, operands: &[Operand]| {
        let (last, others) = operands.split_last().expect("there is a literal");
        Ok([others, &[number(&builder.ty(&others[others.len() - 1]), literal(last).into())]].concat())
    };
    after(change, meaning)
}

/// Combines neighbours until one lane is left.
pub(super) fn in_pairs(name: &str) -> Meaning {
    let pairwise = of("even(a); odd(a)", lanewise(name));
    steps(move |builder, operands, result| {
        let mut value = operands[0].clone();
        while builder.ty(&value).lane_count() > 1 {
            value = pairwise.expand(builder, &[value], result)?;
        }
        Ok(value)
    })
}

/// The product without carries, in lanes of `factor` times the width.
pub(super) fn polynomial(factor: u32) -> Meaning {
    let term = formula("xor(a, select(trunc.i1(lshr(c, d)), shl(b, d), 0))");
    steps(move |builder, operands, _| {
        let width = lane_width(&builder.ty(&operands[0]));
        let a = builder.resize(&operands[0], factor * width, Op::ZExt)?;
        let (b, ty) = (builder.resize(&operands[1], factor * width, Op::ZExt)?, builder.ty(&a));
        (0..width).try_fold(number(&ty, 0), |sum, bit| {
            term.expand(builder, &[sum, a.clone(), b.clone(), number(&ty, bit.into())], &ty)
        })
    })
}

/// The extensions of the two factors of `sdot`, `usmmla` and their kin.
pub(super) fn extensions(name: &str) -> [&'static str; 2] {
    let extension = |sign| if sign == b's' { "sext" } else { "zext" };
    let signs = name.as_bytes();
    [extension(signs[0]), extension(if b"su".contains(&signs[1]) { signs[1] } else { signs[0] })]
}

/// Adds four products to each lane of `a`.
pub(super) fn dot(name: &str) -> Meaning {
    let [first, second] = extensions(name);
    formula(format!("p = mul({first}.a(b), {second}.a(c)); q = add(even(p), odd(p)); add(a, add(even(q), odd(q)))"))
}

/// In each 128 bits, adds the product of a 2 by 8 matrix and the transpose of another to a 2 by 2 one.
pub(super) fn matrix_product(name: &str) -> Meaning {
    let dot = dot(name);
    steps(move |builder, operands, result| {
        (0..2).try_fold(operands[0].clone(), |sum, half| {
            let mut rows = |matrix: usize, row: fn(u32) -> u32| {
                let place = |byte: u32| Some(byte / 16 * 16 + row(byte / 4 % 4) * 8 + half * 4 + byte % 4);
                builder.shuffle(&[&operands[matrix]], (0..result.width() / 8).map(place))
            };
            let factors = [sum, rows(1, |lane| lane / 2)?, rows(2, |lane| lane % 2)?];
            dot.expand(builder, &factors, result)
        })
    })
}

/// Adds to each float of `a` the product of two halves, which `pick` takes from `b` and `c`. As in any arithmetic, a
/// half is flushed in its own mode, and a signaling NaN counts as one.
pub(super) fn widening_fma(pick: &str, is_negated: bool) -> Meaning {
    let widened = |half: &str| {
        format!(
            "select(fcmp.uno({half}, {half}), or(shl(sext.i32({half}), 13), 2139095040), fpext.f32(fcanonicalize({half})))"
        )
    };
    let first = if is_negated { "fneg(b)" } else { "b" };
    formula(format!("x = {pick}({first}); y = {pick}(c); fma({}, {}, a)", widened("x"), widened("y")))
}
