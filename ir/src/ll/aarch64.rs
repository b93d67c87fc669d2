//! AArch64's intrinsics that reach memory, as plain and masked accesses. None needs any alignment. Also those that
//! count SVE's lanes.

use super::Parser;
use crate::formula::{Builder, lane_width, number};
use crate::lexer::Token;
use crate::{Constant, Inst, Lane, Op, Operand, Result, Scalar, Type};

#[derive(Clone, Copy, PartialEq)]
enum Elements {
    /// NEON: whole vectors, one after the other.
    InOrder,
    /// NEON: whole vectors, whose lanes take turns.
    InTurn,
    /// NEON: one lane of each vector.
    OneLane,
    /// NEON: one element for all lanes of each vector.
    Replicated,
    /// SVE: as `InTurn`, under a predicate.
    Predicated,
    /// SVE: at offsets from a pointer, which are so extended, and count elements if this is true.
    AtOffsets(Op, bool),
    /// SVE: at one offset from many addresses.
    AtAddresses,
}

#[derive(Clone, Copy)]
struct Access {
    stores: bool,
    vectors: u32,
    elements: Elements,
}

fn is_type(part: &str) -> bool {
    ["nxv", "v", "p"].iter().filter_map(|start| part.strip_prefix(start)).any(|it| it.starts_with(char::is_numeric))
}

fn decode(name: &str) -> Option<Access> {
    use Elements::*;
    let mut parts: Vec<&str> = name.strip_prefix("llvm.aarch64.")?.split('.').collect();
    while parts.pop_if(|part| is_type(part)).is_some() {}
    let [family, stem, rest @ ..] = &parts[..] else { return None };
    let (verb, stem) = stem.split_at_checked(2).filter(|(verb, _)| ["ld", "st"].contains(verb))?;
    let stores = verb == "st";
    let count = |digit: &str| digit.parse().ok().filter(|count| (2..=4).contains(count));
    let scattered = if stores { "scatter" } else { "gather" };
    let (vectors, elements) = match (*family, stem.split_at_checked(1)?, rest) {
        ("neon", ("1", several), []) => (count(several.strip_prefix('x')?)?, InOrder),
        ("neon", (digit, ""), []) => (count(digit)?, InTurn),
        ("neon", (digit, "lane"), []) => (count(digit)?, OneLane),
        ("neon", (digit, "r"), []) if !stores => (count(digit)?, Replicated),
        ("sve", ("1", "") | ("n", "t1"), []) => (1, Predicated),
        ("sve", (digit, ""), []) if stores => (count(digit)?, Predicated),
        ("sve", (digit, ""), ["sret"]) if !stores => (count(digit)?, Predicated),
        ("sve", ("1", "") | ("n", "t1"), [word, how @ ..]) if *word == scattered => match how {
            ["scalar", "offset"] => (1, AtAddresses),
            [] | ["index"] | ["sxtw"] | ["sxtw", "index"] => (1, AtOffsets(Op::SExt, how.ends_with(&["index"]))),
            ["uxtw"] | ["uxtw", "index"] => (1, AtOffsets(Op::ZExt, how.ends_with(&["index"]))),
            _ => return None,
        },
        _ => return None,
    };
    Some(Access { stores, vectors, elements })
}

/// The vector and the lane that each element in memory belongs to.
fn places(access: Access, count: u32, lane: Option<u32>) -> Vec<(u32, u32)> {
    let (vectors, all) = (access.vectors, 0..access.vectors * count);
    match lane {
        Some(lane) => (0..vectors).map(|vector| (vector, lane)).collect(),
        None if access.elements == Elements::InOrder => all.map(|index| (index / count, index % count)).collect(),
        None => all.map(|index| (index % vectors, index / vectors)).collect(),
    }
}

/// Gives the vectors that are loaded.
fn neon(
    builder: &mut Builder,
    access: Access,
    ty: &Type,
    vectors: &[Operand],
    rest: &[Operand],
) -> Result<Vec<Operand>> {
    let count = ty.lane_count() as u32;
    let (lane, pointer) = match (access.elements, rest) {
        (Elements::OneLane, [lane, pointer]) => {
            let lane = crate::formula::bits_of(lane).map(|bits| bits.saturated()).filter(|lane| *lane < count.into());
            (Some(lane.ok_or_else(|| builder.unsupported("a lane that is no literal in range"))? as u32), pointer)
        }
        (Elements::Replicated, [pointer]) => (Some(0), pointer),
        (Elements::InOrder | Elements::InTurn, [pointer]) => (None, pointer),
        _ => return Err(builder.invalid("the intrinsic does not take these arguments")),
    };
    let places = places(access, count, lane);
    let in_memory = Type::Vector(places.len() as u32, ty.element().expect("it is a vector"));
    if access.stores {
        let lanes = places.iter().map(|(vector, lane)| builder.lane(&vectors[*vector as usize], *lane));
        let lanes = lanes.collect::<Result<_>>()?;
        let value = builder.push(Inst::new(Op::BuildVector, in_memory, lanes))?;
        return builder.push(Inst::new(Op::Store, Type::Void, vec![value, pointer.clone()])).map(|_| Vec::new());
    }
    let loaded = builder.push(Inst::new(Op::Load, in_memory, vec![pointer.clone()]))?;
    let vector = |vector: u32| {
        let lane = |lane: u32| {
            let place = (vector, if access.elements == Elements::Replicated { 0 } else { lane });
            match places.iter().position(|known| *known == place) {
                Some(element) => builder.lane(&loaded, element as u32),
                None => builder.lane(&vectors[vector as usize], lane),
            }
        };
        let lanes = (0..count).map(lane).collect::<Result<_>>()?;
        builder.push(Inst::new(Op::BuildVector, ty.clone(), lanes))
    };
    (0..access.vectors).map(vector).collect()
}

fn sve(
    builder: &mut Builder,
    access: Access,
    ty: &Type,
    vectors: &[Operand],
    rest: &[Operand],
) -> Result<Vec<Operand>> {
    let mut loaded = Vec::new();
    for turn in 0..access.vectors {
        let pointers = match (access.elements, rest) {
            (Elements::Predicated, [_, pointer]) if access.vectors == 1 => pointer.clone(),
            (Elements::Predicated, [_, pointer]) => builder.pointers_in_turn(pointer, ty, turn, access.vectors)?,
            (Elements::AtOffsets(extend, counts_elements), [_, pointer, offsets]) => {
                let offsets = builder.resize(offsets, 64, extend)?;
                let shift = if counts_elements { (lane_width(ty) / 8).ilog2() } else { 0 };
                let offsets = builder.apply(Op::Shl, &[&offsets, &number(&builder.ty(&offsets), shift.into())])?;
                builder.pointers_past(pointer, &offsets)?
            }
            (Elements::AtAddresses, [_, addresses, offset]) => {
                let addresses = builder.resize(addresses, 64, Op::ZExt)?;
                let pointers = builder.ty(&addresses).with_element(Scalar::POINTER);
                let bases = builder.push(Inst::new(Op::IntToPtr, pointers.clone(), vec![addresses]))?;
                builder
                    .push(Inst { pointee: Type::int(8), ..Inst::new(Op::Gep, pointers, vec![bases, offset.clone()]) })?
            }
            _ => return Err(builder.invalid("the intrinsic does not take these arguments")),
        };
        let (is_one, mask) = (builder.ty(&pointers).shape().is_none(), rest[0].clone());
        if access.stores {
            let op = if is_one { Op::MaskedStore } else { Op::Scatter };
            builder.push(Inst::new(op, Type::Void, vec![vectors[turn as usize].clone(), pointers, mask]))?;
        } else {
            let op = if is_one { Op::MaskedLoad } else { Op::Gather };
            loaded.push(builder.push(Inst::new(op, ty.clone(), vec![pointers, mask, number(ty, 0)]))?);
        }
    }
    Ok(loaded)
}

/// Appends the steps of `call`. The last has its value, or is its last store.
fn expand(builder: &mut Builder, access: Access, call: Inst) -> Result<()> {
    let given = if access.stores || access.elements == Elements::OneLane { access.vectors as usize } else { 0 };
    let is_neon = !matches!(access.elements, Elements::Predicated | Elements::AtOffsets(..) | Elements::AtAddresses);
    let (vectors, rest) = call.args.split_at(given.min(call.args.len()));
    let ty =
        vectors.first().map_or(call.ty.member(&[0]).map_or(&call.ty, |(first, _)| first).clone(), |it| builder.ty(it));
    let result = match access.vectors {
        _ if access.stores => Type::Void,
        1 => ty.clone(),
        count => Type::structure((0..count).map(|_| ty.clone())),
    };
    let is_vector = ty.shape().is_some() && ty.is_scalable() != is_neon && [8, 16, 32, 64].contains(&lane_width(&ty));
    if !is_vector || call.ty != result || vectors.iter().any(|it| builder.ty(it) != ty) || !call.flags.is_empty() {
        return Err(builder.unsupported("a structured access with these types or flags"));
    }
    let loaded = (if is_neon { neon } else { sve })(builder, access, &ty, vectors, rest)?;
    if loaded.len() > 1 {
        let mut whole = Operand::from(Constant::splat(result.clone(), Lane::Poison));
        for (index, member) in (0..).zip(loaded) {
            whole =
                builder.push(Inst::new(Op::InsertValue, result.clone(), vec![whole, member]).with_path(vec![index]))?;
        }
    }
    Ok(())
}

impl<'t> Parser<'t, '_> {
    /// If `call` is of such an intrinsic, appends its steps but the last, and gives that in its place.
    pub(super) fn aarch64_access(&mut self, call: Inst, token: Token<'t>) -> Result<Inst> {
        let name = call.symbol.as_deref().unwrap_or_default();
        let counted =
            ["b", "h", "w", "d"].iter().position(|size| name.strip_prefix("llvm.aarch64.sve.cnt") == Some(size));
        let (access, counted) = (decode(name), counted.filter(|_| call.args.len() == 1 && call.ty == Type::int(64)));
        if access.is_none() && counted.is_none() {
            return Ok(call);
        }
        self.in_steps(call, token, |builder, call| match access {
            Some(access) => expand(builder, access, call),
            None => counted.into_iter().try_for_each(|size| builder.sve_lane_count(8 << size, &call.args[0]).map(drop)),
        })
    }
}
