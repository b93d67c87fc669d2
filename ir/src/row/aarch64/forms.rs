//! Spells the forms of a row from one pattern, in which a capital letter is a type or number that follows from a shape.
//!
//! | Letter | For the shape `v4i32` | |
//! |---|---|---|
//! | `X` | `v4i32` | The shape |
//! | `I`, `F`, `P` | `v4i32`, `v4f32`, `v4i1` | Its lanes as integers, floats or truths |
//! | `E` | `i32` | One lane |
//! | `W` | `v4i64` | Lanes twice as wide |
//! | `D`, `H`, `Q` | `v2i64`, `v8i16`, `v16i8` | The same bits in lanes of double, half or a quarter the width |
//! | `B`, `M`, `N` | 32, 31, 16 | The bits of a lane, one less, and half |
//! | `K` | 3 | The last index of a lane in 128 bits |

use crate::row::{Meaning, Row, Table};

fn spelled(pattern: &str, shape: &str) -> String {
    let (vector, lane) = shape.split_at(shape.find(['i', 'f', 'b']).expect("a shape has a lane"));
    let (kind, width) = lane.split_at(lane.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let (prefix, count) = vector.split_at(vector.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let width: u32 = width.parse().expect("a lane has a width");
    let divided = |to: u32| format!("{prefix}{}{kind}{to}", count.parse().unwrap_or(1) * width / to);
    let spell = |letter: char| match letter {
        'X' => shape.into(),
        'I' => format!("{vector}i{width}"),
        'F' => format!("{vector}f{width}"),
        'P' => format!("{vector}i1"),
        'E' => lane.into(),
        'W' => format!("{vector}{kind}{}", 2 * width),
        'D' => divided(2 * width),
        'H' => divided(width / 2),
        'Q' => divided(width / 4),
        'B' => width.to_string(),
        'M' => (width - 1).to_string(),
        'N' => (width / 2).to_string(),
        'K' => (128 / width - 1).to_string(),
        other => other.into(),
    };
    pattern.chars().map(spell).collect()
}

pub(super) struct Forms<'t> {
    row: &'t mut Row,
    stem: String,
}

/// The row of the intrinsics whose names start with `llvm.aarch64.` and `stem`.
pub(super) fn row<'t>(table: &'t mut Table, stem: &str, meaning: Meaning) -> Forms<'t> {
    let family = if stem.contains('.') { "" } else { "aarch64_" };
    Forms { row: table.row(format!("{family}{}", stem.replace('.', "_")), meaning), stem: format!("aarch64.{stem}") }
}

impl Forms<'_> {
    /// One form for each of `shapes`. `pattern` is the rest of the name, a colon, and the types.
    pub fn each(self, shapes: &str, pattern: &str) -> Self {
        for shape in shapes.split_whitespace() {
            let text = spelled(pattern, shape);
            let (suffix, types) = text.split_once(':').expect("a pattern has a colon");
            self.row.form(format!("{}{suffix}", self.stem), types);
        }
        self
    }

    pub fn making_undef(self) -> Self {
        self.row.makes_undef = true;
        self
    }

    pub fn only(self, types: &str) {
        self.row.form(self.stem, types);
    }
}

/// The shapes that fill an SVE register.
pub(super) mod scalable {
    pub const INTS: &str = "nxv16i8 nxv8i16 nxv4i32 nxv2i64";
    pub const FROM_16: &str = "nxv8i16 nxv4i32 nxv2i64";
    pub const FROM_32: &str = "nxv4i32 nxv2i64";
    pub const UP_TO_32: &str = "nxv16i8 nxv8i16 nxv4i32";
    pub const FLOATS: &str = "nxv8f16 nxv4f32 nxv2f64";
    pub const NUMBERS: &str = "nxv16i8 nxv8i16 nxv4i32 nxv2i64 nxv8f16 nxv4f32 nxv2f64 nxv8bf16";
    pub const PREDICATES: &str = "nxv16i1 nxv8i1 nxv4i1 nxv2i1";
}

/// The row of `llvm.aarch64.sve.` and `name`.
pub(super) fn sve<'t>(table: &'t mut Table, name: &str, meaning: Meaning) -> Forms<'t> {
    row(table, &format!("sve.{name}"), meaning)
}
