//! AArch64's rows. One is named after its intrinsic: `llvm.aarch64.neon.sqadd` is `neon_sqadd`.

mod arithmetic;
mod forms;
mod neon;
mod predicates;
mod scalar;
mod sve;
mod sve2;
mod sve_lanes;

use super::Table;

pub(super) fn rows(table: &mut Table) {
    scalar::rows(table);
    neon::rows(table);
    predicates::rows(table);
    sve::rows(table);
    sve_lanes::rows(table);
    sve2::rows(table);
}
