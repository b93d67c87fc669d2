//! AMDGPU's rows: the instructions that have an intrinsic. Nothing here can run them, so all are unchecked.
//!
//! The meanings are AMD's pseudocode. The lifter's table names these rows, and has formulas only for the rest.

mod floats;
mod integers;

use super::{Meaning, Table};

/// An intrinsic after `amdgcn.`, its types, and the generation from which on every processor has it.
type Spelling = (&'static str, &'static str, Option<u32>);

const ALL: Option<u32> = Some(6);
const FROM_GFX7: Option<u32> = Some(7);
const FROM_GFX8: Option<u32> = Some(8);
/// Only some processors have it.
const SOME: Option<u32> = None;

fn add(table: &mut Table, name: &str, meaning: Meaning, forms: &[Spelling]) {
    let row = table.row(name, meaning);
    for (intrinsic, types, generation) in forms {
        let intrinsic = if intrinsic.is_empty() { String::new() } else { format!("amdgcn.{intrinsic}") };
        row.unchecked_form(intrinsic, types).forms.last_mut().expect("it was added").first_generation = *generation;
    }
}

pub(super) fn rows(table: &mut Table) {
    floats::rows(table);
    integers::rows(table);
}
