//! x86's rows.

use super::{Table, formula};

pub(super) fn rows(table: &mut Table) {
    table
        .row("pmaddwd", formula("p = mul(sext.wide(a), sext.wide(b)); add(even(p), odd(p))"))
        .form("x86.sse2.pmadd.wd", "v8i16 v8i16 -> v4i32")
        .form("x86.avx2.pmadd.wd", "v16i16 v16i16 -> v8i32")
        .unchecked_form("x86.avx512.pmaddw.d.512", "v32i16 v32i16 -> v16i32");
}
