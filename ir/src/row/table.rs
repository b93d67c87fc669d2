//! The rows of one target.

use super::{Meaning, Row};
use crate::{Isa, Owner};
use rustc_hash::FxHashMap;

pub(super) struct Table {
    /// Of the rows that are added next.
    pub owner: Owner,
    isa: Isa,
    pub rows: Vec<Row>,
    /// One for each row.
    pub meanings: Vec<Meaning>,
    pub by_name: FxHashMap<String, usize>,
    pub by_intrinsic: FxHashMap<String, usize>,
}

impl Table {
    pub fn of(isa: Isa, owner: Owner, fill: fn(&mut Table)) -> Table {
        let (rows, meanings, by_name, by_intrinsic) = Default::default();
        let mut table = Table { owner, isa, rows, meanings, by_name, by_intrinsic };
        fill(&mut table);
        for (index, row) in table.rows.iter().enumerate() {
            table.by_name.insert(row.name.clone(), index);
            table.by_intrinsic.extend(row.forms.iter().map(|form| (form.intrinsic.clone(), index)));
        }
        table
    }

    pub fn row(&mut self, name: impl Into<String>, meaning: Meaning) -> &mut Row {
        let index = self.rows.len();
        self.rows.push(Row::new(name.into(), self.owner, (self.isa, index)));
        self.meanings.push(meaning);
        &mut self.rows[index]
    }
}
