//! Loads and stores: global, flat, buffer, scalar and local.

use super::opcode::stem;
use super::processor::Unit;
use super::reader::Reader;
use crate::lift::Rest;
use crate::steps;
use crate::text::syntax::Statement;
use laneproof_ir::formula::{bits_of, number};
use laneproof_ir::{Error, Op, Operand, Result, Scalar, Type};

/// The start of each family's names, whether it stores, and what makes the access.
const FAMILIES: [(&str, bool, Unit); 9] = [
    ("GLOBAL_LOAD_", false, Unit::Vector),
    ("GLOBAL_STORE_", true, Unit::Vector),
    ("FLAT_LOAD_", false, Unit::Vector),
    ("FLAT_STORE_", true, Unit::Vector),
    ("BUFFER_LOAD_", false, Unit::Vector),
    ("BUFFER_STORE_", true, Unit::Vector),
    ("S_LOAD_", false, Unit::Scalar),
    ("DS_READ_", false, Unit::Local),
    ("DS_WRITE_", true, Unit::Local),
];

/// The names of each size in bits. A load sign-extends if the name starts with `S` or `I`.
const SIZES: [(&str, u32); 8] = [
    ("BYTE UBYTE SBYTE B8 U8 I8", 8),
    ("SHORT USHORT SSHORT B16 U16 I16", 16),
    ("DWORD B32", 32),
    ("DWORDX2 B64", 64),
    ("DWORDX3 B96", 96),
    ("DWORDX4 B128", 128),
    ("DWORDX8", 256),
    ("DWORDX16", 512),
];

/// The operands of each form, in order: `d` the data of a store, `p` an address, `v` a 32-bit unsigned offset,
/// `l` a local address, `r` a buffer's descriptor, `o` an offset in bytes, `w` one in the unit of scalar loads.
const FORMS: [(&str, &str, &str); 11] = [
    ("GLOBAL_", "", "pdo"),
    ("GLOBAL_LOAD_", "SADDR", "pvo"),
    ("GLOBAL_STORE_", "SADDR", "vdpo"),
    ("FLAT_", "", "pdo"),
    ("BUFFER_", "OFFSET", "drvo"),
    ("BUFFER_", "ADDR64", "dprvo"),
    ("S_LOAD_", "IMM", "pw"),
    ("S_LOAD_", "IMM_ci", "pw"),
    ("S_LOAD_", "SGPR", "pv"),
    ("S_LOAD_", "SGPR_IMM", "pvo"),
    ("DS_", "", "ldo"),
];

pub(super) fn is_access(opcode: &str) -> bool {
    FAMILIES.iter().any(|(start, ..)| opcode.starts_with(start))
}

struct Access {
    stores: bool,
    unit: Unit,
    width: u32,
    extend: Op,
    /// The first bit of the half of the register that a `D16` form uses.
    half: Option<u32>,
    operands: &'static str,
}

fn decode(opcode: &str) -> Option<Access> {
    let name = stem(opcode).0;
    let (rest, stores, unit) =
        FAMILIES.iter().find_map(|(start, stores, unit)| Some((name.strip_prefix(start)?, *stores, *unit)))?;
    let (size, rest) = rest.split_once('_').unwrap_or((rest, ""));
    let (_, width) = SIZES.iter().find(|(names, _)| names.split(' ').any(|known| known == size))?;
    let halves = [("D16_HI", Some(16)), ("D16", Some(0)), ("", None)];
    let (form, half) = halves.iter().find_map(|(word, half)| Some((rest.strip_prefix(word)?, *half)))?;
    let (.., operands) = FORMS.iter().find(|row| name.starts_with(row.0) && row.1 == form.trim_start_matches('_'))?;
    let extend = if size.starts_with(['S', 'I']) { Op::SExt } else { Op::ZExt };
    Some(Access { stores, unit, width: *width, extend, half, operands })
}

impl<'t> Reader<'_, 't> {
    /// What one operand adds to the address.
    fn address_term(&mut self, statement: &Statement, index: usize, role: char) -> Result<Operand> {
        let (word, long) = (statement.arg(index)?, Type::int(64));
        match role {
            'l' => self.source(&word, 0, &Type::int(32)),
            'v' => {
                self.source(&word, 0, &Type::int(32)).and_then(|offset| self.builder().resize(&offset, 64, Op::ZExt))
            }
            'w' => Ok(number(&long, word.number()?.wrapping_mul(if self.processor.generation < 8 { 4 } else { 1 }))),
            'r' => {
                // Only the descriptors that llc makes for plain pointers are understood: they check no bounds.
                let records = self.source(&word, 64, &Type::int(32))?;
                let is_unbounded =
                    bits_of(&records).is_some_and(|records| records.is_ones() || statement.opcode.ends_with("ADDR64"));
                if !is_unbounded {
                    return Err(self.builder().unsupported("a buffer with bounds"));
                }
                self.source(&word, 0, &long)
            }
            _ => self.source(&word, 0, &long),
        }
    }

    /// Refuses the operands and registers that would send the access elsewhere.
    fn check_settings(&mut self, statement: &Statement, access: &Access) -> Result<()> {
        // A cache policy follows the address, except in local memory. GDS, `tfe` and `swz` must be off.
        let first = access.operands.chars().filter(|role| access.stores || *role != 'd').count();
        let end = statement.args.len().saturating_sub(usize::from(access.half.is_some() && !access.stores));
        let mut switches = statement.args[..end].iter().skip(first + usize::from(access.unit != Unit::Local));
        if let Some(word) = switches.find(|word| word.text != "0") {
            return Err(Error::unsupported(word.at, format!("this operand of {}", statement.opcode)));
        }
        if statement.implicit_uses.iter().any(|word| word.text == "$m0") {
            let limit = self.lifter.frame.read_register("$m0", &Type::int(32))?;
            if !bits_of(&limit).is_some_and(|limit| limit.is_ones()) {
                return Err(self.builder().unsupported("local memory with a limit in $m0"));
            }
        }
        Ok(())
    }

    pub(super) fn access(&mut self, statement: &Statement<'t>) -> Result<()> {
        let access = decode(statement.opcode).ok_or_else(|| statement.unsupported())?;
        self.check_settings(statement, &access)?;
        let align = self.processor.alignment(access.unit, (access.width / 8).into());
        let (mut address, mut data) = (None, None);
        for (index, role) in access.operands.chars().filter(|role| access.stores || *role != 'd').enumerate() {
            if role == 'd' {
                data = Some(self.source(&statement.arg(index)?, access.half.unwrap_or(0), &Type::int(access.width))?);
                continue;
            }
            let term = self.address_term(statement, index, role)?;
            let sum = |sum: &Operand| self.builder().compute(&steps::ADD_RESIZED, &[sum, &term]);
            address = Some(address.as_ref().map_or(Ok(term.clone()), sum)?);
        }
        let address = address.ok_or_else(|| statement.malformed())?;
        let (width, space) = (access.width, if access.unit == Unit::Local { 3 } else { 1 });
        if let Some(data) = data {
            return self.lifter.store(statement, &address, space, data, align);
        }
        let ty = if width > 32 { Type::Vector(width / 32, Scalar::Int(32)) } else { Type::int(width) };
        let mut value = self.lifter.load(statement, &address, space, &ty, align)?;
        if access.width < 32 {
            value = self.builder().resize(&value, if access.half.is_some() { 16 } else { 32 }, access.extend)?;
        }
        if let Some(low) = access.half {
            let rest = self.source(&statement.arg(statement.args.len() - 1)?, 0, &Type::int(32))?;
            value = self.builder().overwrite(&rest, low, &value)?;
        }
        self.define(&statement.def(0)?, value, Rest::Arbitrary)
    }
}
