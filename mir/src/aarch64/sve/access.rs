//! SVE's loads and stores: whole registers, lanes in order or in turn, gathers and scatters.

use super::values::packed;
use crate::aarch64::reader::{Read, Reader, immediate, size_of};
use crate::text::syntax::Statement;
use laneproof_ir::formula::number;
use laneproof_ir::{Error, Op, Operand, Result, Scalar, Type};

#[derive(Clone, Copy, PartialEq)]
enum Address {
    /// A base, and an immediate that counts whole accesses.
    Scaled,
    /// A base, and a register that counts elements.
    Indexed,
    /// One element for all lanes, at a base and an immediate that counts elements.
    Replicated,
    /// A base and a vector of offsets: how its low 32 bits are extended, if only they count, and whether it counts
    /// elements.
    Offsets(Option<Op>, bool),
    /// A vector of bases, and an immediate that counts elements.
    Bases,
}

struct Access {
    stores: bool,
    ways: u32,
    /// The bits of an element in memory, and of its lane.
    stored: u32,
    width: u32,
    extend: Op,
    address: Address,
}

/// Reads names such as `LD1SH_D_IMM`, `ST3W` and `GLD1W_D_UXTW_SCALED`.
fn decode(opcode: &str) -> Option<Access> {
    let mut parts = opcode.split('_').peekable();
    let verbs = ["GLD", "SST", "LDNT", "STNT", "LD", "ST"];
    let (verb, rest) = parts.next().and_then(|stem| verbs.iter().find_map(|it| Some((*it, stem.strip_prefix(it)?))))?;
    let (ways, rest) = rest.split_at_checked(1)?;
    let ways = ways.parse().ok().filter(|ways| (1..=4).contains(ways))?;
    let (modifiers, letter) = rest.split_at_checked(rest.len().checked_sub(1)?)?;
    let stored = size_of(letter.chars().next()?).filter(|_| "BHWD".contains(letter))?;
    let is_scattered = ["GLD", "SST"].contains(&verb);
    let lane = parts.next_if(|part| ["H", "S", "D"].contains(part)).and_then(|part| size_of(part.chars().next()?));
    let width = match (lane, modifiers, letter) {
        (Some(width), ..) => width,
        // A word can only be extended to 64 bits, so `LD1RSW_IMM` does not say it.
        (None, "RS", "W") => 64,
        (None, "" | "R", _) if !is_scattered || stored >= 32 => stored,
        (None, ..) => return None,
    };
    let address = match (is_scattered, modifiers, &Vec::from_iter(parts)[..]) {
        (false, "R" | "RS", ["IMM"]) => Address::Replicated,
        (false, "" | "S", ["IMM"]) if !verb.ends_with("NT") => Address::Scaled,
        (false, "" | "S", []) if !verb.ends_with("NT") => Address::Indexed,
        (false, "", ["ZRI"]) if verb.ends_with("NT") => Address::Scaled,
        (false, "", ["ZRR"]) if verb.ends_with("NT") => Address::Indexed,
        (true, "" | "S", ["IMM"]) => Address::Bases,
        (true, "" | "S", how @ ([] | ["SCALED"])) => Address::Offsets(None, !how.is_empty()),
        (true, "" | "S", [extend @ ("SXTW" | "UXTW"), how @ ..]) if how.is_empty() || how == ["SCALED"] => {
            Address::Offsets(Some(if *extend == "SXTW" { Op::SExt } else { Op::ZExt }), !how.is_empty())
        }
        _ => return None,
    };
    let (stores, extend) = (verb.contains("ST"), if modifiers.ends_with('S') { Op::SExt } else { Op::ZExt });
    let is_plain = modifiers.is_empty() && (ways == 1 || verb == "LD" && lane.is_none());
    let is_known = width >= stored && (is_plain || ways == 1 && !stores);
    is_known.then_some(Access { stores, ways, stored, width, extend, address })
}

/// The sizes in these memory operands are no fixed types, so only their words are looked at.
fn refuse_events(statement: &Statement) -> Result<()> {
    let events = ["volatile", "unordered", "monotonic", "acquire", "release", "seq_cst"];
    match statement.memory.split([' ', '(']).find(|word| events.contains(word)) {
        Some(word) => Err(Error::unsupported(statement.at, format!("an SVE access that is {word}"))),
        None => Ok(()),
    }
}

impl<'t> Reader<'_, 't> {
    fn pointer_past(&mut self, statement: &Statement, base: usize, bytes: &Operand) -> Result<Operand> {
        let base = self.general(&statement.arg(base)?, 64)?;
        let address = self.builder().apply(Op::Add, &[&base, bytes])?;
        self.lifter.pointer(&address, 0)
    }

    /// The pointer, or the vector of them, that the operands from `base` on give.
    fn pointers(&mut self, statement: &Statement, access: &Access, base: usize) -> Result<Operand> {
        let (long, bytes, lanes) = (Type::int(64), i64::from(access.stored / 8), packed(access.width));
        let offset = match access.address {
            Address::Scaled => {
                let count = immediate(statement, base + 1, -8..=7)? * i64::from(access.ways * 128 / access.width);
                self.times_vscale(count * bytes)?
            }
            Address::Indexed => {
                let index = self.operand(statement, base + 1, &long)?;
                self.builder().apply(Op::Shl, &[&index, &number(&long, bytes.ilog2().into())])?
            }
            Address::Replicated => number(&long, immediate(statement, base + 1, 0..=63)? * bytes),
            Address::Offsets(extend, counts_elements) => {
                let mut offsets = self.scalable(statement, base + 1, &lanes)?;
                if let Some(extend) = extend {
                    offsets = self.builder().resize(&offsets, 32, extend)?;
                    offsets = self.builder().resize(&offsets, 64, extend)?;
                }
                let shift =
                    number(&self.builder().ty(&offsets), if counts_elements { bytes.ilog2().into() } else { 0 });
                let offsets = self.builder().apply(Op::Shl, &[&offsets, &shift])?;
                let pointer = self.pointer_past(statement, base, &number(&long, 0))?;
                return self.builder().pointers_past(&pointer, &offsets);
            }
            Address::Bases => {
                let bases = self.scalable(statement, base, &lanes)?;
                let bases = self.builder().resize(&bases, 64, Op::ZExt)?;
                let ty = self.builder().ty(&bases);
                let offset = number(&ty, immediate(statement, base + 1, 0..=31)? * bytes);
                let addresses = self.builder().apply(Op::Add, &[&bases, &offset])?;
                return self.push(Op::IntToPtr, ty.with_element(Scalar::POINTER), vec![addresses]);
            }
        };
        self.pointer_past(statement, base, &offset)
    }

    fn whole_register_access(&mut self, statement: &Statement<'t>, stores: bool) -> Read {
        refuse_events(statement)?;
        let offset = self.times_vscale(16 * immediate(statement, usize::from(stores) + 1, -256..=255)?)?;
        let pointer = self.pointer_past(statement, stores.into(), &offset)?;
        if stores {
            let own = self.scalable_register(statement, 0).map(|value| self.builder().ty(&value))?;
            let value = self.scalable(statement, 0, &if own.is_scalable() { own } else { packed(64) })?;
            return self.push(Op::Store, Type::Void, vec![value, pointer]).map(|_| Some(()));
        }
        let value = self.push(Op::Load, packed(self.loaded_lane), vec![pointer])?;
        self.define(statement, value)
    }

    pub(super) fn predicated_access(&mut self, statement: &Statement<'t>) -> Read {
        if let "LDR_ZXI" | "STR_ZXI" = statement.opcode {
            return self.whole_register_access(statement, statement.opcode == "STR_ZXI");
        }
        let Some(access) = decode(statement.opcode) else { return Ok(None) };
        let (first, lanes) = (usize::from(access.stores), packed(access.width));
        refuse_events(statement).and(statement.expect_operands(first + 3))?;
        let mask = self.scalable(statement, first, &lanes.with_element(Scalar::BOOL))?;
        let (start, stored) =
            (self.pointers(statement, &access, first + 1)?, lanes.with_element(Scalar::Int(access.stored)));
        let mut loaded = Vec::new();
        for turn in 0..access.ways {
            let pointers = match (access.address, access.ways) {
                (Address::Replicated, _) => self.builder().pointers_in_turn(&start, &stored, 0, 0)?,
                (_, 1) => start.clone(),
                (_, ways) => self.builder().pointers_in_turn(&start, &stored, turn, ways)?,
            };
            let is_one = self.builder().ty(&pointers).shape().is_none();
            if access.stores {
                let value = self.scalable(statement, 0, &lanes)?;
                let args = vec![self.builder().resize(&value, access.stored, Op::ZExt)?, pointers, mask];
                return self
                    .push(if is_one { Op::MaskedStore } else { Op::Scatter }, Type::Void, args)
                    .map(|_| Some(()));
            }
            let args = vec![pointers, mask.clone(), number(&stored, 0)];
            let value = self.push(if is_one { Op::MaskedLoad } else { Op::Gather }, stored.clone(), args)?;
            loaded.push(self.builder().resize(&value, access.width, access.extend)?);
        }
        if access.ways == 1 {
            return self.define(statement, loaded.remove(0));
        }
        self.tuples.insert(statement.def(0)?.expect_register()?.name, loaded);
        Ok(Some(()))
    }
}
