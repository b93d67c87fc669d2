//! `LD1` to `ST4`: accesses by lanes, which lie in memory as those of an IR vector do in either byte order.

use super::reader::{Read, Reader, below, ints, size_of};
use crate::lift::Rest;
use crate::text::syntax::Statement;
use laneproof_ir::formula::number;
use laneproof_ir::{Op, Type};

#[derive(Clone, Copy, PartialEq)]
enum Lanes {
    /// All of them, with this many registers taking turns.
    All { ways: u32 },
    /// One of each register, which an operand names.
    One,
    /// One element for each register goes to all of its lanes.
    Replicated,
}

struct Access {
    stores: bool,
    registers: u32,
    /// The lanes of one register, and their width.
    count: u32,
    width: u32,
    lanes: Lanes,
}

/// Reads names such as `LD2Twov4s`, `LD1Rv8h` and `ST3i16`.
fn decode(name: &str) -> Option<Access> {
    let (verb, rest) = name.split_at_checked(2).filter(|(verb, _)| ["LD", "ST"].contains(verb))?;
    let (ways, rest) = rest.split_at_checked(1)?;
    let (stores, ways) = (verb == "ST", ways.parse().ok().filter(|ways| (1..=4).contains(ways))?);
    if let Some(width @ ("8" | "16" | "32" | "64")) = rest.strip_prefix('i') {
        let width = width.parse().ok()?;
        return Some(Access { stores, registers: ways, count: 128 / width, width, lanes: Lanes::One });
    }
    let (registers, arrangement) = rest.split_once('v')?;
    let (registers, lanes) = match ["One", "Two", "Three", "Four"].iter().position(|word| *word == registers) {
        Some(index) if ways == 1 || ways == index as u32 + 1 => (index as u32 + 1, Lanes::All { ways }),
        None if registers == "R" && !stores => (ways, Lanes::Replicated),
        _ => return None,
    };
    let (count, width) = (arrangement.strip_suffix(['b', 'h', 's', 'd'])?, size_of(arrangement.chars().last()?)?);
    let count = count.parse().ok().filter(|count| [64 / width, 128 / width].contains(count))?;
    Some(Access { stores, registers, count, width, lanes })
}

impl<'t> Reader<'_, 't> {
    pub fn structured_access(&mut self, statement: &Statement<'t>) -> Read {
        let name = statement.opcode.strip_suffix("_POST");
        let Some(Access { stores, registers, count, width, lanes }) = decode(name.unwrap_or(statement.opcode)) else {
            return Ok(None);
        };
        self.refuse_ordering(statement)?;
        let (reads_tuple, all) = (stores || lanes == Lanes::One, registers * count);
        let base = usize::from(reads_tuple) + usize::from(lanes == Lanes::One);
        statement.expect_operands(base + 1 + usize::from(name.is_some()))?;
        let tuple = reads_tuple.then(|| self.operand(statement, 0, &ints(all, width))).transpose()?;
        // The lane of the tuple that each element in memory belongs to.
        let places: Vec<u32> = match lanes {
            Lanes::All { ways } => (0..all).map(|index| index % ways * count + index / ways).collect(),
            Lanes::One => below(statement, 1, count).map(|lane| (lane..all).step_by(count as usize).collect())?,
            Lanes::Replicated => (0..all).step_by(count as usize).collect(),
        };
        let (address, stored) = (self.general(&statement.arg(base)?, 64)?, ints(places.len() as u32, width));
        if name.is_some() {
            let step = match statement.arg(base + 1)?.text {
                "$xzr" => number(&Type::int(64), (stored.width() / 8).into()),
                _ => self.operand(statement, base + 1, &Type::int(64))?,
            };
            let next = self.builder().apply(Op::Add, &[&address, &step])?;
            self.lifter.define(&statement.def(0)?, next, Rest::Zeros)?;
        }
        if let Some(tuple) = tuple.as_ref().filter(|_| stores) {
            let value = self.builder().shuffle(&[tuple], places.into_iter().map(Some))?;
            return self.lifter.store(statement, &address, 0, value, 1).map(Some);
        }
        let loaded = self.lifter.load(statement, &address, 0, &stored, 1)?;
        let lane = |lane: u32| {
            let first = if lanes == Lanes::Replicated { lane / count * count } else { lane };
            match (places.iter().position(|place| *place == first), &tuple) {
                (Some(element), _) => self.builder().lane(&loaded, element as u32),
                (None, Some(tuple)) => self.builder().lane(tuple, lane),
                (None, None) => unreachable!("a load of all lanes has a place for each"),
            }
        };
        let value = (0..all).map(lane).collect::<Result<_, _>>().and_then(|lanes| self.builder().vector_of(lanes))?;
        self.lifter.define(&statement.def(usize::from(name.is_some()))?, value, Rest::Zeros).map(Some)
    }
}
