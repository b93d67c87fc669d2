//! Operations that make pointers, or numbers of them.

use super::integer::wraps;
use crate::eval::{Step, Sym, each_lane, space_of};
use crate::memory::Escape;
use crate::world::{Kind, origin_of};
use laneproof_ir::family::Pointer;
use laneproof_ir::{Flags, Linkage, Overlap, Result, Symbol, Type};
use laneproof_term::{Graph, Prim, Rewrites, Term};

/// How deep an index is looked into for a constant part.
const DEPTH: u32 = 6;

pub(super) fn lanes(step: &Step, op: Pointer, args: &[Vec<Sym>]) -> Result<Vec<Sym>> {
    let (g, machine, width) = (step.g, step.machine, step.to.width());
    // A number that is all of a pointer's address still says what it was based on.
    let resized = |lane: Sym| match step.from.width() == width {
        true => lane,
        false => Sym::new(g.resize(false, lane.bits, width), lane.poison),
    };
    Ok(match op {
        Pointer::Gep => each_lane(args, |lanes| {
            // A scalar among vectors is a splat, each lane of which is a use of its own.
            let own_use = |(lane, arg): (&Sym, &Vec<Sym>)| match arg.len() < step.inst.ty.lane_count() {
                true => machine.choices.reused(*lane, &mut Rewrites::default()),
                false => *lane,
            };
            address(step, &Vec::from_iter(lanes.iter().zip(args).map(own_use)))
        }),
        Pointer::PtrToInt => each_lane(args, |lanes| {
            machine.memory.escape(lanes[0], Escape::AsNumber);
            resized(lanes[0])
        }),
        Pointer::PtrToAddr => each_lane(args, |lanes| {
            machine.memory.escape(lanes[0], Escape::Address);
            Sym { origin: Term::FALSE, ..resized(lanes[0]) }
        }),
        Pointer::IntToPtr => each_lane(args, |lanes| resized(lanes[0])),
        Pointer::PtrMask => each_lane(args, |lanes| Sym {
            bits: g.and(lanes[0].bits, lanes[1].bits),
            ..lanes[0].poisoned(g, lanes[1].poison)
        }),
        Pointer::AddrSpaceCast => match (space_of(step.from), space_of(step.to)) {
            (from, to) if machine.world.overlap(from, to) == Overlap::SameAddresses && step.from.width() == width => {
                args[0].clone()
            }
            (from, to) => args[0].iter().map(|lane| in_other_space(step, *lane, from, to)).collect::<Result<_>>()?,
        },
        Pointer::Address => {
            let name = step.inst.symbol.as_ref().expect("it has a symbol");
            let linkage = match machine.function.symbols.get(name) {
                Some(Symbol::Variable(variable)) => variable.linkage,
                Some(Symbol::Function(callee)) => callee.linkage,
                Some(Symbol::Unsupported(error)) => return Err(error.clone()),
                None => return Err(machine.unsupported(format!("@{name}, which is not declared"))),
            };
            if linkage == Linkage::MayBeMissing {
                return Err(machine.unsupported(format!("@{name}, which is extern_weak")));
            }
            let root = machine.world.global(g, name, step.to);
            vec![Sym { origin: origin_of(g, root), ..Sym::plain(machine.world.roots.get(root).address) }]
        }
    })
}

/// A cast of which only the target knows what it does: any function of the address, which may then be based on anything.
/// That is enough for a proof. One input cannot be run through it, and it would lose sight of a stack object's life.
fn in_other_space(step: &Step, pointer: Sym, from: u32, to: u32) -> Result<Sym> {
    let (g, machine, world) = (step.g, step.machine, step.machine.world);
    let is_on_stack =
        || world.roots.candidates(g, pointer.origin).iter().any(|it| world.roots.kind(*it) == Kind::Stack);
    if world.given().is_some() || world.stance.is_lenient() || !world.is_all_ir || is_on_stack() {
        return Err(machine.unsupported(format!("addrspacecast from address space {from} to {to}")));
    }
    let promises = machine.function.params.iter().map(|param| &param.attrs);
    if machine.function.effects != world.promised.0 || !promises.eq(&world.promised.1) {
        world.gain("a promise about a pointer that may be cast to another address space");
    }
    machine.memory.escape(pointer, Escape::AsNumber);
    let name = format!("addrspacecast from {from} to {to}");
    Ok(Sym::new(world.applied(g, &name, pointer.bits, step.to.width()), pointer.poison))
}

/// One lane of `getelementptr`.
fn address(step: &Step, lanes: &[Sym]) -> Sym {
    let (g, inst, base, layout) = (step.g, step.inst, lanes[0], &step.function.layout);
    let (width, inbounds) = (g.width(base.bits), inst.flags.contains(Flags::INBOUNDS));
    let checks = [(true, inbounds || inst.flags.contains(Flags::NUSW)), (false, inst.flags.contains(Flags::NUW))];
    let escapes_at = |bits| match inbounds {
        true => g.not(step.machine.memory.is_within(Sym { bits, ..base }, space_of(step.from), 0)),
        false => Term::FALSE,
    };
    let (mut ty, mut total, mut address) = (&inst.pointee, g.word(width, 0), base.bits);
    let (mut wrapped, mut moves, mut escapes) = (Term::FALSE, Term::FALSE, Term::FALSE);
    for (place, lane) in lanes.iter().enumerate().skip(1) {
        let index = g.resize(true, lane.bits, width);
        let (count, stride) = match (place, ty) {
            (1, _) => (index, layout.stride(ty)),
            (_, Type::Struct { fields, packed }) => {
                let field = inst.immediate(place).unwrap_or(0) as usize;
                ty = &fields[field];
                (g.word(width, layout.field_offset(fields, *packed, field)), 1)
            }
            (_, Type::Vector(_, lane) | Type::Scalable { element: lane, .. }) => {
                (index, layout.lane_stride(*lane, step.machine.options.release))
            }
            (_, Type::Array(_, element)) => {
                ty = element;
                (index, layout.stride(ty))
            }
            (_, Type::Void | Type::Scalar(_)) => unreachable!("the indices were checked"),
        };
        if g.as_word(index) == Some(0) {
            continue;
        }
        let stride = g.word(width, stride);
        let (rest, constant) = match step.machine.options.shortcuts {
            true => without_constant(g, count, &reasons(g, lane.poison), DEPTH),
            false => (count, g.like(count, 0)),
        };
        let offset = g.add(g.mul(rest, stride), g.mul(constant, stride));
        for (signed, _) in checks.into_iter().filter(|(_, is_checked)| *is_checked) {
            let truncates = g.ne(g.resize(signed, index, g.width(lane.bits)), lane.bits);
            // An address that stays inside an object cannot wrap.
            let address_wraps = match signed {
                true if inbounds => Term::FALSE,
                true => {
                    g.ite(g.sign(offset), g.ult(address, g.neg(offset)), wraps(g, Prim::Add, false, address, offset))
                }
                false if inbounds => g.sign(offset),
                false => wraps(g, Prim::Add, false, address, offset),
            };
            let scaling = scaling_wraps(g, signed, count, stride);
            wrapped = g.any([wrapped, truncates, scaling, wraps(g, Prim::Add, signed, total, offset), address_wraps]);
        }
        (total, address, moves) = (g.add(total, offset), g.add(address, offset), g.or(moves, g.not(g.is_zero(index))));
        escapes = g.or(escapes, escapes_at(address));
    }
    let escapes = if moves == Term::FALSE { moves } else { g.and(moves, g.or(escapes_at(base.bits), escapes)) };
    let poison = g.any(lanes.iter().map(|lane| lane.poison).chain([wrapped, escapes]));
    Sym { bits: address, poison, origin: base.origin }
}

fn scaling_wraps(g: &Graph, signed: bool, count: Term, stride: Term) -> Term {
    match g.value(stride).and_then(|stride| stride.exact_log2()).filter(|log| log + 1 < g.width(stride)) {
        Some(log) => wraps(g, Prim::Shl, signed, count, g.like(count, log.into())),
        None => wraps(g, Prim::Mul, signed, count, stride),
    }
}

/// Conditions each of which makes a lane poison.
fn reasons(g: &Graph, poison: Term) -> Vec<Term> {
    let mut room = 32;
    g.walk(&[poison], |term| {
        room -= i32::from(g.operands(term, Prim::Or).is_some());
        room > 0 && g.operands(term, Prim::Or).is_some()
    })
    .into_iter()
    .flat_map(|either| g.node(either).args().to_vec())
    .chain([poison])
    .collect()
}

/// Two terms, the second a constant, whose sum is `index` unless one of `reasons` holds. Neighbouring elements then
/// have addresses with one base.
fn without_constant(g: &Graph, index: Term, reasons: &[Term], depth: u32) -> (Term, Term) {
    let (node, whole) = (g.node(index), (index, g.like(index, 0)));
    let inner = |term| without_constant(g, term, reasons, depth - 1);
    let scaled = |(rest, constant): (Term, Term), factor| (g.mul(rest, factor), g.mul(constant, factor));
    let plus = |(rest, constant): (Term, Term), more| (rest, g.add(constant, more));
    // The parts of a narrower value, if their sum does not wrap.
    let widened = |narrow: Term, signed: bool| {
        let own = g.node(narrow);
        let (rest, constant) = match (own.prim, own.args()) {
            (Prim::Add, &[a, b]) if g.is_constant(b) && reasons.contains(&wraps(g, Prim::Add, signed, a, b)) => (a, b),
            (Prim::Or, &[a, b]) if g.is_constant(b) && reasons.contains(&g.not(g.is_zero(g.and(a, b)))) => (a, b),
            (Prim::Concat, &[high, low]) if g.is_constant(low) => {
                (g.concat(high, g.like(low, 0)), g.resize(false, low, own.width))
            }
            _ => return whole,
        };
        (g.resize(signed, rest, node.width), g.resize(signed, constant, node.width))
    };
    match (node.prim, node.args()) {
        _ if depth == 0 => whole,
        (Prim::Add, &[a, b]) if g.is_constant(b) => plus(inner(a), b),
        (Prim::Or, &[a, b]) if g.is_constant(b) && reasons.contains(&g.not(g.is_zero(g.and(a, b)))) => {
            plus(inner(a), b)
        }
        (Prim::Mul, &[a, b]) if g.is_constant(b) => scaled(inner(a), b),
        (Prim::SignExtend, &[narrow]) => widened(narrow, true),
        (Prim::Concat, &[high, low]) if g.as_word(high) == Some(0) => widened(low, false),
        (Prim::Concat, &[high, low]) if g.is_constant(low) => {
            let (shift, low) =
                (g.shl(g.like(index, 1), g.like(index, g.width(low).into())), g.resize(false, low, node.width));
            let shifted =
                g.operands(high, Prim::Extract(0)).map(|[wide, ..]| wide).filter(|wide| g.width(*wide) == node.width);
            plus(
                shifted.map_or_else(
                    || (g.mul(g.resize(false, high, node.width), shift), whole.1),
                    |wide| scaled(inner(wide), shift),
                ),
                low,
            )
        }
        _ => whole,
    }
}
