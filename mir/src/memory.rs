//! The objects that a function names: stack slots, pool constants and globals. What is known to lie in one is read
//! with no load.

use crate::provenance::OtherPointers;
use crate::text::objects::{Declaration, Object, Reference};
use crate::text::syntax::Word;
use laneproof_ir::formula::{Builder, Piece, bits_of, number, undef, window};
use laneproof_ir::{Bits, Constant, Error, Inst, Lane, Op, Operand, Result, Scalar, Symbol, Type, Variable, ll};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Bytes that nothing changes while the function runs.
struct Known {
    /// A pointer, or a constant address.
    start: Operand,
    align: u64,
    /// A piece that is undef is arbitrary at each load.
    bits: Vec<Piece>,
}

#[derive(Default)]
pub struct Memory {
    /// The address spaces that one instruction can reach alike.
    pub shared_spaces: &'static [u32],
    /// A later pass may shorten a pool constant that is loaded directly, and so change its lanes that are undef.
    pub refills_pool_constants: bool,
    pub other_pointers: OtherPointers,
    /// Where the arguments lie, if they are passed in a segment of their own.
    pub argument_segment: Option<Operand>,
    pub pointers: FxHashMap<Object, Result<Operand>>,
    known: Vec<Known>,
}

/// Splits an address into a value and a constant. A constant address has no value.
fn split<'f>(builder: &'f Builder, mut address: &'f Operand) -> (Option<&'f Operand>, u64) {
    let mut offset = 0u64;
    loop {
        let signed = |value: &Operand| bits_of(value).map(|bits| bits.low_signed() as u64);
        if let Some(constant) = signed(address) {
            return (None, offset.wrapping_add(constant));
        }
        let Some(inst) = builder.function.definition(address) else { return (Some(address), offset) };
        let adds = inst.op == Op::Add || inst.op == Op::Gep && inst.pointee == Type::int(8);
        let (term, rest) = match &inst.args[..] {
            [pointer] if inst.op == Op::PtrToInt => (Some(0), pointer),
            [a, b] if adds && inst.flags.is_empty() && signed(b).is_some() => (signed(b), a),
            [a, b] if adds && inst.flags.is_empty() => (signed(a), b),
            _ => (None, address),
        };
        let Some(term) = term else { return (Some(address), offset) };
        (offset, address) = (offset.wrapping_add(term), rest);
    }
}

fn pointer_type(builder: &Builder, space: u32) -> Result<Type> {
    let pointer = builder.function.layout.pointer(space).map(Type::from);
    pointer.ok_or_else(|| builder.unsupported(format!("an object in address space {space}")))
}

/// A pointer to a symbol of the function's module.
pub fn global(builder: &mut Builder, name: &str) -> Result<Operand> {
    let space = match builder.function.symbols.get(name) {
        Some(Symbol::Variable(variable)) => variable.space,
        Some(Symbol::Function(_)) => 0,
        Some(Symbol::Unsupported(error)) => return Err(builder.unsupported(&error.message)),
        None => return Err(builder.unsupported(format!("@{name}, which the IR does not have"))),
    };
    let mut address = Inst::new(Op::Address, pointer_type(builder, space)?, Vec::new());
    address.symbol = Some(name.into());
    builder.push(address)
}

pub fn slot(builder: &mut Builder, declared: &Declaration, space: u32) -> Result<Operand> {
    let one = number(&Type::int(32), 1);
    let mut slot = Inst::new(Op::Alloca, pointer_type(builder, space)?, vec![one]).with_align(declared.align);
    slot.pointee = Type::Array(declared.size, Arc::new(Type::int(8)));
    builder.push(slot)
}

impl Memory {
    /// Makes an entry of the constant pool a constant of the module.
    pub fn constant(&mut self, builder: &mut Builder, id: u32, declared: &Declaration) -> Result<Operand> {
        let refused = || Error::unsupported(declared.at, format!("the pool constant {}", declared.value));
        // An array of numbers lies as a vector does.
        let text = declared.value.replace('[', "<").replace(']', ">");
        let vector_end = text.find('>').filter(|_| text.starts_with('<'));
        let type_end = vector_end.map(|end| end + 1).or(text.find(' ')).ok_or_else(refused)?;
        let (ty, value) = text.split_at(type_end);
        let constant = ll::read_type(ty).and_then(|ty| ll::read_constant(value, &ty)).map_err(|_| refused())?;
        let width = constant.ty.element().map(Scalar::width).filter(|width| width % 8 == 0).ok_or_else(refused)?;
        let has_holes = self.refills_pool_constants && constant.lanes.iter().any(|lane| lane.bits().is_none());
        let piece = |lane: &Lane| match lane {
            Lane::Bits(_) => builder.whole(&Constant::splat(Type::int(width), lane.clone()).into()),
            Lane::Undef | Lane::Poison => builder.whole(&undef(&Type::int(width))),
        };
        let with_holes = has_holes.then(|| constant.lanes.iter().map(piece).collect());
        // The assembler writes zeros for undef and poison.
        let lanes = constant.lanes.iter().map(|lane| Lane::Bits(lane.bits().cloned().unwrap_or(Bits::zero(width))));
        let (constant, name) =
            (Constant::new(constant.ty.clone(), lanes), format!("{}.const.{id}", builder.function.name));
        let variable = Variable::private_constant(constant.clone(), declared.align);
        if Arc::make_mut(&mut builder.function.symbols).insert(name[..].into(), Symbol::Variable(variable)).is_some() {
            return Err(refused());
        }
        let pointer = global(builder, &name)?;
        let bits = with_holes.unwrap_or_else(|| vec![builder.whole(&constant.into())]);
        self.remember(builder, pointer.clone(), declared.align, bits);
        Ok(pointer)
    }

    /// Notes that `bits` lie at `start`, which has the alignment `align`, for as long as the function runs.
    pub fn remember(&mut self, builder: &Builder, start: Operand, align: u64, bits: Vec<Piece>) {
        if builder.function.layout.big_endian() != Some(true) {
            self.known.push(Known { start, align, bits });
        }
    }

    fn find(&self, builder: &Builder, address: &Operand) -> Option<(&Known, u32, u32)> {
        let (base, offset) = split(builder, address);
        self.known.iter().find_map(|known| {
            let ((own, start), size) =
                (split(builder, &known.start), known.bits.iter().map(|it| it.width).sum::<u32>());
            let offset = offset.wrapping_sub(start);
            (own == base && offset < u64::from(size / 8)).then(|| (known, 8 * offset as u32, size))
        })
    }

    pub fn is_known(&self, builder: &Builder, address: &Operand) -> bool {
        self.find(builder, address).is_some()
    }

    /// Whether `address` is among the arguments in their segment.
    pub fn is_in_argument_segment(&self, builder: &Builder, address: &Operand) -> bool {
        self.find(builder, address).is_some_and(|(known, ..)| Some(&known.start) == self.argument_segment.as_ref())
    }

    /// The value at `address`, if that is known and an access that needs the alignment `align` cannot fail.
    pub fn known(&self, builder: &mut Builder, address: &Operand, ty: &Type, align: u64) -> Result<Option<Operand>> {
        let Some((known, low, size)) = self.find(builder, address) else { return Ok(None) };
        let is_aligned = u64::from(low / 8).is_multiple_of(align) && align <= known.align;
        let mut pieces = window(&known.bits, low, ty.width());
        match (is_aligned, (low + ty.width()).saturating_sub(size), self.is_in_argument_segment(builder, address)) {
            (true, 0, _) => {}
            (true, beyond, true) => pieces.push(builder.garbage(beyond).map(|padding| builder.whole(&padding))?),
            (false, _, true) => return Err(builder.unsupported("a misaligned load of a kernel's arguments")),
            (_, _, false) => return Ok(None),
        }
        for piece in &mut pieces {
            if piece.value.constant().is_some_and(|it| it.lanes[..] == [Lane::Undef]) {
                *piece = builder.garbage(piece.width).map(|bits| builder.whole(&bits))?;
            }
        }
        builder.assemble(&pieces, ty).map(Some)
    }

    /// A pointer to the start of the object that `word` names, with the rest of what it says.
    pub fn object<'t>(&self, word: &Word<'t>) -> Result<(Operand, Reference<'t>)> {
        let refused = || Error::unsupported(word.at, format!("the operand {}", word.text));
        let reference = word.reference().ok_or_else(refused)?;
        Ok((self.pointers.get(&reference.object).ok_or_else(refused)?.clone()?, reference))
    }
}
