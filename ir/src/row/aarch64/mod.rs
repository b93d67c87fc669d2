//! AArch64's rows. One is named after its intrinsic: `llvm.aarch64.neon.sqadd` is `neon_sqadd`.

mod arithmetic;
mod forms;
mod neon;
mod scalar;

use super::Table;

pub(super) fn rows(table: &mut Table) {
    scalar::rows(table);
    neon::rows(table);
}
