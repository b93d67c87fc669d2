//! What the instructions on vector and mask registers compute, by stem. One entry serves every length and form.
//!
//! The types of an entry are those of its sources, then `>` and that of its result. `i32` is a whole vector of such
//! lanes, `i32/2` half of one, `i32:4` four lanes, `i32:xmm` 128 bits and `i32:1` a scalar. `k` is a mask with as many
//! lanes as the others have, and `imm` the immediate, as an `i8`. `T` is the lane that the letters in place of the
//! stem's `*` name.

mod floats;
mod integers;
mod moves;

use super::opcode::Vector;
use laneproof_ir::formula::{bits_of, number};
use laneproof_ir::row::{self, Meaning, steps};
use laneproof_ir::{Format, Operand, Scalar, Type};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Plain,
    /// The first source is also the destination, so a mask comes after it.
    Tied,
    /// The first source fills the lanes that are off.
    Blend,
    /// In memory, it touches only the lanes that are on.
    Move {
        is_aligned: bool,
    },
    Compress,
    Expand,
    /// It sets the zero and the carry flag, which are the two results of its meaning.
    Flags,
    FloatFlags,
}

/// Which forms an entry is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    Any,
    Load,
    Store,
}

#[derive(Clone, Copy)]
pub enum Size {
    Fraction(Scalar, u32),
    Lanes(Scalar, u32),
    /// A whole vector, but only one lane of the shortest.
    Duplicated(Scalar),
    Mask,
}

pub struct Entry {
    pub sources: Vec<Size>,
    result: Size,
    pub meaning: Meaning,
    pub kind: Kind,
    /// It computes lane 0. Its first source, if it has two, fills the others.
    pub is_scalar: bool,
    /// The lanes matter only to a mask or a broadcast.
    pub is_bitwise: bool,
    /// The lane that a broadcast reads, if it is not that of the source.
    broadcast: Option<Scalar>,
}

/// The letters that name a lane, and that lane.
type Suffixes<'s> = &'s [(&'static str, &'static str)];

const ALONE: Suffixes = &[("", "")];
const BWDQ: Suffixes = &[("B", "i8"), ("W", "i16"), ("D", "i32"), ("Q", "i64")];
const BW: Suffixes = BWDQ.split_at(2).0;
const DQ: Suffixes = BWDQ.split_at(2).1;
const WDQ: Suffixes = BWDQ.split_at(1).1;
const PACKED: Suffixes = &[("PS", "f32"), ("PD", "f64"), ("PH", "f16")];
const PS_PD: Suffixes = PACKED.split_at(2).0;
const SCALARS: Suffixes = &[("SS", "f32:1"), ("SD", "f64:1"), ("SH", "f16:1")];

#[derive(Default)]
struct Table(FxHashMap<(String, bool, Direction), Entry>);

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    integers::add(&mut table);
    floats::add(&mut table);
    moves::add(&mut table);
    table
});

pub fn find(stem: &str, has_immediate: bool, direction: Direction) -> Option<&'static Entry> {
    [direction, Direction::Any].into_iter().find_map(|direction| TABLE.0.get(&(stem.into(), has_immediate, direction)))
}

impl Size {
    fn parse(text: &str) -> Option<Size> {
        if text == "k" {
            return Some(Size::Mask);
        }
        let (lane, rest) = text.split_at(text.find(['/', ':']).unwrap_or(text.len()));
        let width = lane[1..].parse().ok()?;
        let lane = if lane.starts_with('f') { Scalar::Float(Format::of_width(width)?) } else { Scalar::Int(width) };
        Some(match rest.split_at_checked(1) {
            None => Size::Fraction(lane, 1),
            Some((":", "xmm")) => Size::Lanes(lane, 128 / width),
            Some((":", "dup")) => Size::Duplicated(lane),
            Some((":", count)) => Size::Lanes(lane, count.parse().ok()?),
            Some((_, part)) => Size::Fraction(lane, part.parse().ok()?),
        })
    }

    fn ty(self, length: u32) -> Option<Type> {
        let (lane, count) = match self {
            Size::Fraction(lane, part) => (lane, length / part / lane.width()),
            Size::Lanes(lane, count) => (lane, count),
            Size::Duplicated(lane) => (lane, if length == 128 { 1 } else { length / lane.width() }),
            Size::Mask => return None,
        };
        Some(Type::shaped((count > 1).then_some(count), lane))
    }
}

impl Entry {
    /// Those of the sources, and of the result. Without EVEX, a compare fills the lanes of a vector.
    pub fn types(&self, opcode: &Vector) -> (Vec<Type>, Type) {
        let mut known = self.sources.iter().chain([&self.result]).filter_map(|size| size.ty(opcode.length));
        let lanes = known.next().expect("not all are masks");
        let mask = if opcode.is_evex { lanes.with_element(Scalar::BOOL) } else { lanes };
        let ty = |size: &Size| size.ty(opcode.length).unwrap_or_else(|| mask.clone());
        (self.sources.iter().map(ty).collect(), ty(&self.result))
    }

    pub fn gives_mask(&self) -> bool {
        matches!(self.result, Size::Mask)
    }

    pub fn broadcast(&self, source: &Type) -> Type {
        self.broadcast.or(source.element()).map_or(Type::Void, Type::from)
    }
}

impl Table {
    fn add(&mut self, stem: &str, suffixes: Suffixes, types: &str, meaning: Meaning) {
        self.add_with(Direction::Any, stem, suffixes, types, meaning, |_| {});
    }

    fn add_as(&mut self, kind: Kind, stem: &str, suffixes: Suffixes, types: &str, meaning: Meaning) {
        self.add_with(Direction::Any, stem, suffixes, types, meaning, |entry| entry.kind = kind);
    }

    fn add_with(
        &mut self,
        direction: Direction,
        stem: &str,
        suffixes: Suffixes,
        types: &str,
        meaning: Meaning,
        change: impl Fn(&mut Entry),
    ) {
        for (letters, lane) in suffixes {
            let types = types.replace('T', lane);
            let sizes = types.split(' ').filter(|word| !["imm", ">"].contains(word)).map(Size::parse);
            let mut sources: Vec<Size> =
                sizes.collect::<Option<_>>().unwrap_or_else(|| panic!("`{types}` are no types"));
            let (result, meaning) = (sources.pop().expect("there is a result"), meaning.clone());
            let is_scalar = SCALARS.contains(&(letters, lane));
            let mut entry =
                Entry { sources, result, meaning, kind: Kind::Plain, is_scalar, is_bitwise: false, broadcast: None };
            change(&mut entry);
            self.0.insert((stem.replace('*', letters), types.contains("imm"), direction), entry);
        }
    }
}

/// The last operand, which is an immediate.
fn immediate(operands: &[Operand]) -> u32 {
    operands.last().and_then(bits_of).map_or(0, |bits| bits.saturated() as u32)
}

/// The row of that name, whose intrinsic may take the immediate in more bits.
fn row(name: &'static str) -> Meaning {
    steps(move |builder, operands, result| {
        let (row, mut args) = (row::named(name).expect("the table names only rows"), operands.to_vec());
        let form = &row.forms[0];
        if let (Some(last), Some(ty), Some([_, ..])) =
            (args.last_mut(), form.args.last(), form.literals.last().map(|it| &it[..]))
        {
            *last = number(ty, immediate(operands).into());
        }
        builder.row(row, &args, Some(result))
    })
}

/// The meaning that `choose` gives for the immediate, if it gives one.
fn by_immediate(choose: impl Fn(u32) -> Option<Meaning> + Send + Sync + 'static) -> Meaning {
    steps(move |builder, operands, result| {
        let value = immediate(operands);
        let meaning = choose(value).ok_or_else(|| builder.unsupported(format!("the immediate {value} here")))?;
        meaning.expand(builder, operands, result)
    })
}
