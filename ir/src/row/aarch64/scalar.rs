//! The intrinsics on general registers.

use super::arithmetic::{lanewise, text};
use super::forms::row;
use crate::formula::number;
use crate::row::{Meaning, Table, formula, steps};
use crate::{Op, Type};

/// Feeds the low `bits` of the second operand, least first, to a checksum with this reflected polynomial.
fn checksum(polynomial: u32, bits: u32) -> Meaning {
    let step = formula(format!("xor(lshr(a, 1), select(trunc.i1(xor(a, b)), i32({polynomial}), 0))"));
    steps(move |builder, operands, result| {
        (0..bits).try_fold(operands[0].clone(), |sum, index| {
            let rest = builder.apply(Op::LShr, &[&operands[1], &number(&Type::int(32), index.into())])?;
            let rest = builder.resize(&rest, 32, Op::ZExt)?;
            step.expand(builder, &[sum, rest], result)
        })
    })
}

pub(super) fn rows(table: &mut Table) {
    for name in ["sdiv", "udiv"] {
        row(table, name, lanewise(name)).each("i32 i64", ".X: X X -> X");
    }
    row(table, "cls", lanewise("cls")).only("i32 -> i32");
    row(table, "cls64", formula(format!("trunc.i32({})", text("cls")))).only("i64 -> i32");
    for (kind, polynomial) in [("", 0xedb8_8320), ("c", 0x82f6_3b78)] {
        for (size, bits) in [('b', 8), ('h', 16), ('w', 32), ('x', 64)] {
            let types = format!("i32 i{} -> i32", bits.max(32));
            row(table, &format!("crc32{kind}{size}"), checksum(polynomial, bits)).only(&types);
        }
    }
}
