//! AArch64's rows.

use super::Table;

pub(super) fn rows(_table: &mut Table) {}
