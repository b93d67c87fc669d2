//! One lane or byte of the input, as terms.

use crate::Byte;
use laneproof_term::{Graph, Set, Term};

/// A cell is a byte, whether it is undef, whether it is poison, and a second byte that it can come out as.
pub const CELL_BITS: u32 = 18;
/// A given cell has two more such bytes, and says whether it has no others.
pub const GIVEN_CELL_BITS: u32 = 35;

#[derive(Clone)]
pub struct Source {
    pub bits: Term,
    pub undef: Term,
    pub poison: Term,
    pub others: Others,
    /// Of a pointer.
    pub root: Option<usize>,
}

/// What else an undef input can come out as.
#[derive(Clone)]
pub enum Others {
    Anything,
    /// These, or anything if the condition is false.
    Listed(Term, Vec<Term>),
    /// An unknown set with at least one more member.
    Unknown(Set),
}

impl Others {
    pub fn unknown(g: &Graph, source: Term, first: Term, wish: Term) -> Others {
        Others::Unknown(Set { source, second: g.ite(g.eq(first, wish), g.not(first), wish) })
    }
}

impl Source {
    pub fn plain(bits: Term) -> Source {
        Source { bits, undef: Term::FALSE, poison: Term::FALSE, others: Others::Anything, root: None }
    }

    pub fn given_cell(g: &Graph, cell: Term) -> Source {
        if let Some(byte) = g.as_word(cell).filter(|cell| *cell < 256) {
            return Source::plain(g.word(8, byte));
        }
        let others = Others::Listed(g.sign(cell), (0..3).map(|index| g.extract(cell, 10 + 8 * index, 8)).collect());
        Source { bits: g.extract(cell, 0, 8), undef: g.bit(cell, 8), poison: g.bit(cell, 9), others, root: None }
    }
}

pub fn cell_of(byte: Byte) -> u64 {
    match byte {
        Byte::Value(value) => value.into(),
        Byte::Undef => 1 << 8,
        Byte::Poison => 1 << 9,
        Byte::OneOf(values) => {
            let all = u64::from(u32::from_le_bytes(values));
            all & 0xff | 1 << 8 | all >> 8 << 10 | 1 << 34
        }
    }
}
