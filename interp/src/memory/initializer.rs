//! The bytes of a global's initializer.

use laneproof_ir::{Constant, Initializer, Lane, Layout, Scalar, Type};
use std::sync::Arc;

pub enum Piece<'i> {
    Byte(u8),
    Undef,
    Poison,
    /// Eight bits of the address of a symbol.
    Address {
        name: &'i Arc<str>,
        addend: i64,
        ty: Scalar,
        low_bit: u32,
    },
}

/// The byte at `offset` of an initializer of type `ty`. Padding is zero, as it is in an object file.
pub fn piece_at<'i>(
    mut initializer: &'i Initializer,
    mut ty: &Type,
    layout: &Layout,
    mut offset: u64,
    big_endian: bool,
) -> Piece<'i> {
    while let Initializer::Members(members) = initializer {
        let (index, start, member) = match ty {
            Type::Array(_, element) => {
                let stride = layout.stride(element).max(1);
                ((offset / stride) as usize, offset / stride * stride, &**element)
            }
            Type::Struct { fields, packed } if !fields.is_empty() => {
                let numbers: Vec<usize> = (0..fields.len()).collect();
                let index = numbers.partition_point(|index| layout.field_offset(fields, *packed, *index) <= offset) - 1;
                (index, layout.field_offset(fields, *packed, index), &fields[index])
            }
            _ => return Piece::Byte(0),
        };
        let Some(inner) = members.get(index) else { return Piece::Byte(0) };
        (initializer, ty, offset) = (inner, member, offset - start);
    }
    let low_bit = |bytes: u32| {
        (offset < bytes.into()).then(|| 8 * if big_endian { bytes - 1 - offset as u32 } else { offset as u32 })
    };
    match initializer {
        Initializer::Zero | Initializer::Members(_) => Piece::Byte(0),
        Initializer::Undef => Piece::Undef,
        Initializer::Poison => Piece::Poison,
        Initializer::Bytes(bytes) => Piece::Byte(bytes.get(offset as usize).copied().unwrap_or(0)),
        Initializer::Value(constant) => low_bit(constant.ty.width().div_ceil(8))
            .map_or(Piece::Byte(0), |low| in_constant(constant, low, big_endian)),
        Initializer::Address(name, addend) => {
            let ty = ty.element().unwrap_or(Scalar::POINTER);
            low_bit(ty.width() / 8).map_or(Piece::Byte(0), |low_bit| Piece::Address {
                name,
                addend: *addend,
                ty,
                low_bit,
            })
        }
    }
}

/// Eight bits of a scalar or vector, taken as one integer.
fn in_constant(constant: &Constant, low: u32, big_endian: bool) -> Piece<'static> {
    let (count, mut byte) = (constant.lanes.len(), Piece::Byte(0));
    let width = constant.ty.width() / count as u32;
    for bit in (low..low + 8).filter(|bit| *bit < constant.ty.width()) {
        let index = (bit / width) as usize;
        byte = match (&constant.lanes[if big_endian { count - 1 - index } else { index }], byte) {
            (Lane::Poison, _) | (_, Piece::Poison) => Piece::Poison,
            (Lane::Undef, _) if width.is_multiple_of(8) => Piece::Undef,
            (Lane::Bits(bits), Piece::Byte(value)) => {
                Piece::Byte(value | u8::from(bits.bit(bit % width)) << (bit - low))
            }
            (_, so_far) => so_far,
        };
    }
    byte
}
