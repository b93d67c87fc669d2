//! What the instructions on general registers compute.
//!
//! `a` and `b` are the sources. `c` is the third, or else the carry flag. In the formula of a flag, `d` is the result.

use super::flags::Flag::{self, Carry, Overflow, Parity, Sign, Zero};
use laneproof_ir::row::{Meaning, formula};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

pub struct Entry {
    pub value: Meaning,
    pub flags: Vec<(Flag, Meaning)>,
}

const STATUS: &[(Flag, &str)] =
    &[(Zero, "icmp.eq(d, 0)"), (Sign, "icmp.slt(d, 0)"), (Parity, "not(trunc.i1(ctpop(resize.i8(d))))")];
const FALSE: &str = "icmp.ne(i32(0), 0)";
const LOGIC: &[(Flag, &str)] = &[(Carry, FALSE), (Overflow, FALSE)];
const ADDED: &[(Flag, &str)] = &[(Carry, "carry(a, b)"), (Overflow, "second(sadd_overflow(a, b))")];
const SUBTRACTED: &[(Flag, &str)] = &[(Carry, "icmp.ult(a, b)"), (Overflow, "second(ssub_overflow(a, b))")];
const PRODUCT_WRAPS: &str = "second(smul_overflow(a, b))";
const SOURCE_IS_ZERO: &str = "icmp.eq(a, 0)";
const BIT: &[(Flag, &str)] = &[(Carry, "trunc.i1(lshr(a, amount(a, b)))")];
const COUNTED: &[(Flag, &str)] = &[(Carry, SOURCE_IS_ZERO), (Zero, "icmp.eq(d, 0)")];

type Rows = &'static [(&'static str, &'static str, &'static [(Flag, &'static str)])];

/// These also set the zero, sign and parity flags by their result.
const WITH_STATUS: Rows = &[
    ("ADD", "add(a, b)", ADDED),
    ("SUB", "sub(a, b)", SUBTRACTED),
    ("CMP", "sub(a, b)", SUBTRACTED),
    (
        "ADC",
        "add_carry(a, b, c)",
        &[(Carry, "carry_out(a, b, c)"), (Overflow, "icmp.slt(and(xor(a, d), xor(b, d)), 0)")],
    ),
    (
        "SBB",
        "sub_borrow(a, b, c)",
        &[(Carry, "borrow_out(a, b, c)"), (Overflow, "icmp.slt(and(xor(a, b), xor(a, d)), 0)")],
    ),
    ("INC", "add(a, 1)", &[(Overflow, "second(sadd_overflow(a, 1))")]),
    ("DEC", "sub(a, 1)", &[(Overflow, "second(ssub_overflow(a, 1))")]),
    ("NEG", "sub(0, a)", &[(Carry, "nonzero(a)"), (Overflow, "second(ssub_overflow(0, a))")]),
    ("AND", "and(a, b)", LOGIC),
    ("TEST", "and(a, b)", LOGIC),
    ("OR", "or(a, b)", LOGIC),
    ("XOR", "xor(a, b)", LOGIC),
];

/// These set the zero and sign flags by their result, and clear the overflow flag.
const BIT_MANIPULATION: Rows = &[
    ("ANDN", "and(not(a), b)", &[(Carry, FALSE)]),
    ("BLSI", "and(sub(0, a), a)", &[(Carry, "nonzero(a)")]),
    ("BLSR", "and(add(a, -1), a)", &[(Carry, SOURCE_IS_ZERO)]),
    ("BLSMSK", "xor(add(a, -1), a)", &[(Carry, SOURCE_IS_ZERO)]),
    ("BZHI", "bzhi(a, b)", &[(Carry, "icmp.uge(and(b, 255), w)")]),
    ("BLCFILL", "and(add(a, 1), a)", &[]),
    ("BLCI", "or(not(add(a, 1)), a)", &[]),
    ("BLCIC", "and(add(a, 1), not(a))", &[]),
    ("BLCMSK", "xor(add(a, 1), a)", &[]),
    ("BLCS", "or(add(a, 1), a)", &[]),
    ("BLSFILL", "or(add(a, -1), a)", &[]),
    ("BLSIC", "or(add(a, -1), not(a))", &[]),
    ("TZMSK", "and(add(a, -1), not(a))", &[]),
];

const OTHERS: Rows = &[
    ("MOV", "a", &[]),
    ("MOVNTI_", "a", &[]),
    ("NOT", "not(a)", &[]),
    ("IMUL", "mul(a, b)", &[(Carry, PRODUCT_WRAPS), (Overflow, PRODUCT_WRAPS)]),
    ("BSWAP", "bswap(a)", &[]),
    ("MOVBE", "bswap(a)", &[]),
    ("SHL", "select(icmp.ult(b, w), shl(a, amount(a, b)), 0)", &[]),
    ("SHR", "select(icmp.ult(b, w), lshr(a, amount(a, b)), 0)", &[]),
    ("SAR", "ashr(a, umin(b, sub(w, 1)))", &[]),
    ("SHLX", "shl(a, amount(a, b))", &[]),
    ("SHRX", "lshr(a, amount(a, b))", &[]),
    ("SARX", "ashr(a, amount(a, b))", &[]),
    ("ROL", "fshl(a, a, b)", &[]),
    ("ROR", "fshr(a, a, b)", &[]),
    ("RORX", "fshr(a, a, b)", &[]),
    ("SHLDROT", "fshl(a, a, b)", &[]),
    ("SHRDROT", "fshr(a, a, b)", &[]),
    // Only the forms of 16 bits can have a count past the width.
    ("SHLD", "select(icmp.ult(c, w), fshl(a, b, c), arbitrary(a))", &[]),
    ("SHRD", "select(icmp.ult(c, w), fshr(b, a, c), arbitrary(a))", &[]),
    ("BT", "a", BIT),
    ("BTS", "or(a, shl(1, amount(a, b)))", BIT),
    ("BTR", "and(a, not(shl(1, amount(a, b))))", BIT),
    ("BTC", "xor(a, shl(1, amount(a, b)))", BIT),
    ("POPCNT", "ctpop(a)", &[(Zero, SOURCE_IS_ZERO), (Carry, FALSE), (Overflow, FALSE), (Sign, FALSE)]),
    ("LZCNT", "ctlz(a, 0)", COUNTED),
    ("TZCNT", "cttz(a, 0)", COUNTED),
    // The first source is what a scan of zero leaves.
    ("BSF", "select(nonzero(b), cttz(b, 0), a)", &[(Zero, "icmp.eq(b, 0)")]),
    ("BSR", "select(nonzero(b), xor(ctlz(b, 0), sub(w, 1)), a)", &[(Zero, "icmp.eq(b, 0)")]),
    ("BEXTR", "bextr(a, b)", &[(Zero, "icmp.eq(d, 0)"), (Carry, FALSE), (Overflow, FALSE)]),
    ("BEXTRI", "bextr(a, b)", &[(Zero, "icmp.eq(d, 0)"), (Carry, FALSE), (Overflow, FALSE)]),
    ("PDEP", "pdep(a, b)", &[]),
    ("PEXT", "pext(a, b)", &[]),
];

pub static TABLE: LazyLock<FxHashMap<&str, Entry>> = LazyLock::new(|| {
    let groups = [(WITH_STATUS, STATUS), (BIT_MANIPULATION, &[STATUS[0], STATUS[1], LOGIC[1]]), (OTHERS, &[])];
    let entries = groups.into_iter().flat_map(|(rows, shared)| {
        rows.iter().map(move |(stem, value, own)| {
            let flags = own.iter().chain(shared).map(|(flag, text)| (*flag, formula(*text))).collect();
            (*stem, Entry { value: formula(*value), flags })
        })
    });
    entries.collect()
});
