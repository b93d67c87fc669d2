//! Loads and stores: global, flat, buffer, scalar and local.

use super::Reader;
use super::opcode::stem;
use crate::mir::builder::{bits_of, number};
use crate::mir::syntax::Statement;
use crate::{Inst, Op, Operand, Result, Type};

/// The start of each family's names, and whether it stores.
const FAMILIES: [(&str, bool); 9] = [
    ("GLOBAL_LOAD_", false),
    ("GLOBAL_STORE_", true),
    ("FLAT_LOAD_", false),
    ("FLAT_STORE_", true),
    ("BUFFER_LOAD_", false),
    ("BUFFER_STORE_", true),
    ("S_LOAD_", false),
    ("DS_READ_", false),
    ("DS_WRITE_", true),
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
    FAMILIES.iter().any(|(start, _)| opcode.starts_with(start))
}

struct Access {
    stores: bool,
    width: u32,
    extend: Op,
    /// The first bit of the half of the register that a `D16` form uses.
    half: Option<u32>,
    operands: &'static str,
}

fn decode(opcode: &str) -> Option<Access> {
    let name = stem(opcode).0;
    let (rest, stores) = FAMILIES.iter().find_map(|(start, stores)| Some((name.strip_prefix(start)?, *stores)))?;
    let (size, rest) = rest.split_once('_').unwrap_or((rest, ""));
    let (_, width) = SIZES.iter().find(|(names, _)| names.split(' ').any(|known| known == size))?;
    let halves = [("D16_HI", Some(16)), ("D16", Some(0)), ("", None)];
    let (form, half) = halves.iter().find_map(|(word, half)| Some((rest.strip_prefix(word)?, *half)))?;
    let (.., operands) = FORMS.iter().find(|row| name.starts_with(row.0) && row.1 == form.trim_start_matches('_'))?;
    let extend = if size.starts_with(['S', 'I']) { Op::SExt } else { Op::ZExt };
    Some(Access { stores, width: *width, extend, half, operands })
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
            'w' => Ok(number(&long, word.number()?.wrapping_mul(if self.generation < 8 { 4 } else { 1 }))),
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

    fn load(&mut self, statement: &Statement, address: &Operand, width: u32) -> Result<Operand> {
        let ty = if width > 32 { Type::Vector(width / 32, crate::Scalar::Int(32)) } else { Type::int(width) };
        if let Some(argument) = self.frame.kernel_argument(address, &ty)? {
            return Ok(argument);
        }
        if self.has_narrow_loads && statement.opcode.starts_with("S_LOAD") {
            return Err(self.builder().unsupported("a scalar load that may read past what the IR loads"));
        }
        let builder = self.builder();
        let pointer = builder.pointer(address)?;
        // llc may widen a load within its alignment, where no fault can happen. There only the words in use count.
        let stated = statement.access(&builder.function.layout)?;
        if width <= 32 || stated.align * 8 < width.into() {
            return builder.push(Inst::new(Op::Load, ty, vec![pointer]));
        }
        let mut word = |index: u32| {
            let offset = number(&builder.ty(address), (4 * index).into());
            let pointer = builder.offset(pointer.clone(), offset, crate::Flags::NONE)?;
            builder.push(Inst::new(Op::Load, Type::int(32), vec![pointer]))
        };
        let words = (0..width / 32).map(&mut word).collect::<Result<_>>()?;
        builder.vector(words, &ty)
    }

    pub(super) fn access(&mut self, statement: &Statement<'t>) -> Result<()> {
        let access = decode(statement.opcode).ok_or_else(|| statement.unsupported())?;
        let (mut address, mut data) = (None, None);
        for (index, role) in access.operands.chars().filter(|role| access.stores || *role != 'd').enumerate() {
            if role == 'd' {
                data = Some(self.source(&statement.arg(index)?, access.half.unwrap_or(0), &Type::int(access.width))?);
                continue;
            }
            let term = self.address_term(statement, index, role)?;
            let sum = |sum: &Operand| self.builder().compute("add(a, resize.a(b))", &[sum, &term]);
            address = Some(address.as_ref().map_or(Ok(term.clone()), sum)?);
        }
        let address = address.ok_or_else(|| statement.malformed())?;
        if let Some(data) = data {
            let pointer = self.builder().pointer(&address)?;
            return self.builder().push(Inst::new(Op::Store, Type::Void, vec![data, pointer])).map(drop);
        }
        let mut value = self.load(statement, &address, access.width)?;
        if access.width < 32 {
            value = self.builder().resize(&value, if access.half.is_some() { 16 } else { 32 }, access.extend)?;
        }
        if let Some(low) = access.half {
            let rest = self.source(&statement.arg(statement.args.len() - 1)?, 0, &Type::int(32))?;
            value = self.builder().overwrite(&rest, low, &value)?;
        }
        self.define(statement.defs.first().ok_or_else(|| statement.malformed())?, value, None)
    }
}
