//! The reference interpreter: runs a function on one input, and shows what is free as free.

use crate::engine::{Exists, Sampler, choice_bits, exists, known_bits};
use crate::machine::{Machine, Side, Sym};
use crate::term::{Batch, Graph, Prim, Rewrites, Roles, Term};
use crate::world::World;
use crate::{Input, Object, Options};
use laneproof_ir::{Bits, Function, Lane, Result, Scalar, Type};

/// One lane of a value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shown {
    /// Its bits, unless it is poison or free.
    pub bits: Option<Bits>,
    /// Such as `poison`, `any NaN`, `undef bits 0x??01` or `-0.0 0x8000`.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Undefined {
    pub line: u32,
    pub reason: &'static str,
    /// False if it takes certain choices, such as an undef divisor being zero.
    pub is_certain: bool,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The lanes of each parameter, of each instruction, and of each result.
    pub params: Vec<Vec<Shown>>,
    pub values: Vec<Vec<Shown>>,
    pub results: Vec<Vec<Shown>>,
    /// The bytes that changed, each with its object and offset, in order.
    pub memory: Vec<(usize, u64, Shown)>,
    /// The first undefined behaviour. What comes after its line means nothing.
    pub undefined: Option<Undefined>,
}

/// Interprets `function`: as the target of `options` runs it, or else with every freedom of the language.
pub fn run(function: &Function, input: &Input, options: &Options) -> Result<Run> {
    run_side(function, &[function], Side::After, input, options)
}

pub(crate) fn run_side(
    function: &Function,
    both: &[&Function],
    side: Side,
    input: &Input,
    options: &Options,
) -> Result<Run> {
    let g = &Graph::new(true);
    let world = World::new(g, both, options, Some(input))?;
    let machine = Machine::run(g, &world, function, both, side, options)?;
    let lanes = |lanes: &[Sym], ty: &Type| {
        lanes.iter().zip(ty.lane_types()).map(|(lane, ty)| show(g, *lane, ty, input)).collect()
    };
    let hazards = machine.hazards.take();
    let hazard = hazards.iter().find(|hazard| matches!(exists(g, hazard.condition), Exists::Yes(_)));
    let written = machine.memory.borrow().written.clone();
    let mut addresses: Vec<Bits> = written.into_iter().flat_map(|address| possible_values(g, address)).collect();
    addresses.sort_by(Bits::cmp_unsigned);
    addresses.dedup();
    let changed = addresses.iter().filter_map(|address| {
        let (object, offset) = locate(&input.objects, address.low_word())?;
        let now = machine.byte_at(g.constant(address), &mut Rewrites::default());
        let was = world.initial_byte(g, g.constant(address));
        let is_same = [was.bits, was.undef, was.poison] == [now.bits, Term::FALSE, now.poison];
        (!is_same).then(|| (object, offset, show(g, now, Scalar::Int(8), input)))
    });
    Ok(Run {
        params: function
            .params
            .iter()
            .zip(&machine.params)
            .map(|(param, held)| lanes(&held.lanes, &param.ty))
            .collect(),
        values: function.body.iter().zip(&machine.values).map(|(inst, held)| lanes(&held.lanes, &inst.ty)).collect(),
        results: function
            .results
            .iter()
            .zip(&machine.results)
            .map(|(output, held)| lanes(held, function.type_of(&output.value)))
            .collect(),
        memory: changed.collect(),
        undefined: hazard.map(|it| Undefined {
            line: it.line,
            reason: it.reason,
            is_certain: it.condition == Term::TRUE,
        }),
    })
}

pub(crate) fn is_defined(function: &Function, input: &Input, options: &Options) -> bool {
    let g = &Graph::new(true);
    let hazards = World::new(g, &[function], options, Some(input))
        .and_then(|world| Ok(Machine::run(g, &world, function, &[function], Side::Before, options)?.hazards.take()));
    hazards.is_ok_and(|hazards| hazards.iter().all(|hazard| matches!(exists(g, hazard.condition), Exists::No)))
}

/// The object that holds `address`, and the offset in it.
pub(crate) fn locate(objects: &[Object], address: u64) -> Option<(usize, u64)> {
    let offsets = objects.iter().map(|object| address.wrapping_sub(object.address)).enumerate();
    offsets.into_iter().find(|(index, offset)| *offset < objects[*index].size)
}

/// The values of `term` under all choices if there are few, else under a sample of them.
fn possible_values(g: &Graph, term: Term) -> Vec<Bits> {
    if let Some(bits) = g.value(term) {
        return vec![bits];
    }
    let mut batch = Batch::new(g, &[term], 256);
    Sampler::new(g, &[term]).fill(g, &mut batch, Roles::ALL);
    if choice_bits(g, term) <= 8 {
        let mut shift = 0;
        for var in batch.variables().to_vec() {
            (0..256).for_each(|row| batch.set(var, row, &Bits::new(g.width(var), row as u64 >> shift)));
            shift += g.width(var);
        }
    }
    batch.run(256, &|_, _, _| 0);
    let mut values: Vec<Bits> = (0..256).map(|row| batch.get(term, row)).collect();
    values.sort_by(Bits::cmp_unsigned);
    values.dedup();
    values
}

pub(crate) fn show(g: &Graph, lane: Sym, ty: Scalar, input: &Input) -> Shown {
    let poison = possible_values(g, lane.poison);
    if poison.iter().all(Bits::is_ones) {
        return Shown { bits: None, text: "poison".into() };
    }
    let describe = |bits: &Bits| match ty {
        Scalar::Pointer { .. } if !bits.is_zero() => {
            let within = |(_, object): &(usize, &Object)| bits.low_word().wrapping_sub(object.address) <= object.size;
            let holder = input.objects.iter().enumerate().find(within);
            holder.map_or(bits.to_string(), |(index, object)| {
                format!("@{}+{}", input.object_name(index), bits.low_word() - object.address)
            })
        }
        _ => Lane::Bits(bits.clone()).describe(ty),
    };
    let values = possible_values(g, lane.bits);
    let is_nan = |bits: &&Bits| ty.format().is_some_and(|format| format.is_nan(bits.low_word()));
    let (nans, numbers): (Vec<&Bits>, Vec<&Bits>) = values.iter().partition(is_nan);
    let is_undef = g.var(lane.bits).is_some() && g.reads(lane.bits, Roles::PER_USE);
    let text = if is_undef {
        "undef".into()
    } else if numbers.len() <= 4 {
        let quiet = ty.format().is_some_and(|format| nans.iter().all(|nan| nan.low_word() & format.quiet_bit() != 0));
        let nans = match nans[..] {
            [] => None,
            [only] => Some(describe(only)),
            _ => Some(if quiet { "any quiet NaN" } else { "any NaN" }.into()),
        };
        numbers.into_iter().map(describe).chain(nans).collect::<Vec<_>>().join(" or ")
    } else if matches!(g.node(lane.bits).prim, Prim::Var(_)) {
        "any one value".into()
    } else {
        let kind = if g.reads(lane.bits, Roles::PER_USE) { "undef bits" } else { "free bits" };
        format!("{kind} {}", pattern(known_bits(g, lane.bits)))
    };
    let bits = (values.len() == 1 && poison.len() == 1).then(|| values[0].clone());
    Shown { bits, text: if poison.len() > 1 { format!("{text} or poison") } else { text } }
}

/// Digits, with `?` for those that are not known: in hexadecimal if that loses nothing.
fn pattern([zeros, ones]: [Bits; 2]) -> String {
    let known = zeros.or(&ones);
    let nibbles =
        || (0..known.width() / 4).rev().map(|index| [&known, &ones].map(|bits| bits.extract(4 * index, 4).low_word()));
    if known.width().is_multiple_of(4) && nibbles().all(|[known, _]| known == 0 || known == 15) {
        return nibbles()
            .fold("0x".into(), |text, [known, ones]| if known == 0 { text + "?" } else { format!("{text}{ones:x}") });
    }
    let digit = |index| {
        if zeros.bit(index) {
            '0'
        } else if ones.bit(index) {
            '1'
        } else {
            '?'
        }
    };
    format!("0b{}", (0..known.width()).rev().map(digit).collect::<String>())
}
