//! Finds a promise that the after side gains. Such a promise changes no run, so a proof cannot see it.

use laneproof_ir::{Attrs, Dialect, Function, Inst, Op, Operand, Symbol, Type};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The name of a promise of `after` that nothing in `before` justifies.
pub fn gained(before: &Function, after: &Function) -> Option<String> {
    in_header(before, after)
        .or_else(|| about_memory(before, after).map(String::from))
        .or_else(|| crate::rewrite_flags::added(before, after))
}

fn in_header(before: &Function, after: &Function) -> Option<String> {
    // Below IR there is no header; the calling convention was applied when the code was read.
    if [before.dialect, after.dialect] != [Dialect::Ir; 2] {
        return None;
    }
    let (old, new) = (&before.claims, &after.claims);
    let narrows = |old: &Option<RangeInclusive<u32>>, new: &Option<RangeInclusive<u32>>, unstated| {
        let [old, new] = [old, new].map(|range| range.as_ref().unwrap_or(unstated));
        new.start() > old.start() || new.end() < old.end()
    };
    let has_floats = |ty: &Type| ty.lane_types().iter().any(|lane| lane.format().is_some());
    let types = after.params.iter().map(|param| &param.ty).chain(after.operands().map(|value| after.type_of(value)));
    let assumed = new.fast_math.without(old.fast_math);
    if !assumed.is_empty() && types.into_iter().any(has_floats) {
        return Some(format!("{assumed} for the whole function"));
    }
    let gains = |has: fn(&Attrs) -> bool| {
        before.params.iter().zip(&after.params).any(|(old, new)| has(&new.attrs) && !has(&old.attrs))
    };
    let checks = [
        (new.speculatable && !old.speculatable && !is_always_defined(after), "speculatable"),
        (after.result_attrs.noalias && !before.result_attrs.noalias && !returns_a_new_object(after), "noalias"),
        (passes_its_stack_in_a_tail_call(after) && !passes_its_stack_in_a_tail_call(before), "tail"),
        (after.body.iter().any(|call| says_more_of_a_result(before, after, call)), "a promise about a call's result"),
        (new.writable.iter().any(|param| !old.writable.contains(param)), "writable"),
        (gains(|attrs| attrs.dead_on_return), "dead_on_return"),
        (gains(|attrs| attrs.noalias) && after.body.iter().any(|inst| inst.op == Op::Call), "noalias"),
        (new.parallel_loops && !old.parallel_loops, "llvm.loop.parallel_accesses"),
        (narrows(&old.vscale, &new.vscale, &(1..=u32::MAX)), "vscale_range"),
        (narrows(&old.work_group_size, &new.work_group_size, &(1..=1024)), "amdgpu-flat-work-group-size"),
        (new.work_group_shape.is_some() && new.work_group_shape != old.work_group_shape, "!reqd_work_group_size"),
    ];
    let gained = checks.into_iter().find(|(is_gained, _)| *is_gained).map(|(_, name)| name.into());
    gained.or_else(|| in_passing(before, after))
}

fn passes_its_stack_in_a_tail_call(function: &Function) -> bool {
    let is_on_stack = |pointer: &Operand| {
        let (mut pending, mut seen) = (vec![pointer], Vec::new());
        while let Some(pointer) = pending.pop() {
            match (pointer, function.definition(pointer)) {
                (Operand::Param(index), _) if function.params[*index].attrs.byval.is_some() => return true,
                (_, Some(inst)) if inst.op == Op::Alloca => return true,
                (_, Some(inst))
                    if matches!(inst.op, Op::Gep | Op::Bitcast | Op::Phi | Op::Select) && !seen.contains(&pointer) =>
                {
                    seen.push(pointer);
                    pending.extend(inst.args.iter().filter(|arg| function.type_of(arg).is_pointer()));
                }
                _ => {}
            }
        }
        false
    };
    function.body.iter().filter(|inst| inst.call.as_ref().is_some_and(|site| site.is_tail)).any(|call| {
        let is_copied = |place: usize| call.arg_attrs.get(place).is_some_and(|attrs| attrs.byval.is_some());
        let is_marker = matches!(call.op, Op::LifetimeStart | Op::LifetimeEnd);
        !is_marker && call.args.iter().enumerate().any(|(place, arg)| !is_copied(place) && is_on_stack(arg))
    })
}

/// Whether `call` says that its pointer is new, or is not an argument, where no such call of the before side does.
fn says_more_of_a_result(before: &Function, after: &Function, call: &Inst) -> bool {
    let callee = call.symbol.as_ref().and_then(|name| after.symbols.get(name));
    let is_builtin = matches!(callee, Some(Symbol::Function(callee)) if callee.is_builtin);
    let promises = |call: &Inst| {
        let kept = call.arg_attrs.iter().map(|attrs| attrs.captures.by_return).enumerate();
        (
            call.result_attrs.noalias,
            kept.filter(|(_, kept)| *kept != Attrs::default().captures.by_return).collect::<Vec<_>>(),
        )
    };
    let (is_new, kept) = promises(call);
    let covers = |old: &Inst| {
        let (was_new, was_kept) = promises(old);
        (was_new || !is_new) && kept.iter().all(|it| was_kept.contains(it))
    };
    let mut same = before.body.iter().filter(|old| old.op == Op::Call && old.symbol == call.symbol).peekable();
    call.op == Op::Call && call.ty.is_pointer() && !is_builtin && same.peek().is_some() && !same.any(covers)
}

/// Whether each result is null or straight from a call that allocates, and goes nowhere else but into accesses.
fn returns_a_new_object(function: &Function) -> bool {
    let (mut pending, mut seen): (Vec<&Operand>, _) =
        (function.results.iter().map(|it| &it.value).collect(), Vec::new());
    while let Some(value) = pending.pop() {
        match function.definition(value) {
            _ if value.constant().is_some() || seen.contains(&value) => continue,
            Some(inst) if inst.op == Op::Phi => pending.extend(&inst.args),
            Some(inst) if inst.op == Op::Select => pending.extend(&inst.args[1..]),
            Some(inst) if inst.op == Op::Call && is_allocation(function, inst) => {}
            _ => return false,
        }
        seen.push(value);
    }
    let stays = |inst: &Inst, place: usize| {
        let is_address =
            matches!(inst.op, Op::Load | Op::Store) && inst.op.places().is_some_and(|it| it.pointer == place);
        is_address || matches!(inst.op, Op::ICmp | Op::Phi | Op::Select)
    };
    let uses =
        function.body.iter().flat_map(|inst| inst.args.iter().enumerate().map(move |(place, arg)| (inst, place, arg)));
    uses.filter(|(.., arg)| seen.contains(arg)).all(|(inst, place, _)| stays(inst, place))
}

fn is_allocation(function: &Function, call: &Inst) -> bool {
    let callee = call.symbol.as_ref().and_then(|name| function.symbols.get(name));
    call.result_attrs.noalias || matches!(callee, Some(Symbol::Function(callee)) if callee.result_attrs.noalias)
}

/// A function may not ask more of how its callers pass an argument.
fn in_passing(before: &Function, after: &Function) -> Option<String> {
    let only_in = |one: &Attrs, other: &Attrs| one.inert.iter().find(|word| !other.inert.contains(word)).cloned();
    let gained = before.params.iter().zip(&after.params).find_map(|(old, new)| only_in(&new.attrs, &old.attrs));
    let lost = || only_in(&before.result_attrs, &after.result_attrs).map(|word| format!("a result without {word}"));
    gained.or_else(lost)
}

/// Whether the function's text alone shows that it has no undefined behaviour and no effect.
fn is_always_defined(function: &Function) -> bool {
    let can_fail = |attrs: &Attrs| {
        attrs.noundef || attrs.returned || attrs.dereferenceable > 0 || attrs.dereferenceable_or_null > 0
    };
    let is_safe = |inst: &Inst| {
        let is_safe_divisor = |lane: &laneproof_ir::Lane| {
            let is_signed = matches!(inst.op, Op::SDiv | Op::SRem);
            let is_minus_one = |bits: &laneproof_ir::Bits| bits.neg().saturated() == 1;
            lane.bits().is_some_and(|bits| !(bits.is_zero() || is_signed && is_minus_one(bits)))
        };
        let can_trap = matches!(inst.op, Op::UDiv | Op::SDiv | Op::URem | Op::SRem)
            && !inst.args[1].constant().is_some_and(|divisor| divisor.lanes.iter().all(is_safe_divisor));
        let has_attributes = inst.arg_attrs.iter().chain([&inst.result_attrs]).any(can_fail);
        !(can_trap || has_attributes || inst.has_effect() || inst.op.reads_memory())
    };
    let mut header = function.params.iter().map(|param| &param.attrs).chain([&function.result_attrs]);
    !header.any(can_fail) && function.is_straight_line() && function.body.iter().all(is_safe)
}

/// A claim on a read needs the same claim on a read of the before side that takes in all of its bytes.
fn about_memory(before: &Function, after: &Function) -> Option<&'static str> {
    if after.body.iter().all(|inst| inst.claims.is_empty()) {
        return None;
    }
    let mut values = Values::default();
    let (old, new) = (values.reads(before), values.reads(after));
    let unjustified = |read: &Read| {
        let covering = || old.iter().filter(|wider| wider.covers(read));
        let lacking = read.inst.claims.iter().find(|claim| !covering().any(|wider| wider.inst.claims.contains(claim)));
        lacking.map(|claim| claim.name())
    };
    new.iter().find_map(unjustified)
}

/// A sum: each value's number with its factor, and a constant.
#[derive(Default)]
struct Address {
    terms: BTreeMap<usize, u64>,
    offset: u64,
}

struct Read<'f> {
    inst: &'f Inst,
    number: usize,
    /// Of a plain load.
    address: Option<Address>,
}

impl Read<'_> {
    fn covers(&self, other: &Read) -> bool {
        let bytes = |read: &Read| u64::from(read.inst.ty.width().div_ceil(8));
        let is_within = |(whole, part): (&Address, &Address)| {
            let end = part.offset.wrapping_sub(whole.offset).saturating_add(bytes(other));
            whole.terms == part.terms && end <= bytes(self)
        };
        self.number == other.number || self.address.as_ref().zip(other.address.as_ref()).is_some_and(is_within)
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Value {
    Leaf(Operand),
    Symbol(std::sync::Arc<str>),
    Computed(Op, laneproof_ir::Predicate, [Type; 2], Vec<u32>, Vec<usize>),
}

/// Gives the values of both sides numbers, the same for the same computation.
#[derive(Default)]
struct Values(rustc_hash::FxHashMap<Value, usize>);

impl Values {
    fn number(&mut self, value: Value) -> usize {
        let next = self.0.len();
        *self.0.entry(value).or_insert(next)
    }

    fn of(&mut self, operand: &Operand, numbers: &[usize]) -> usize {
        let known = if let Operand::Inst(index) = operand { numbers.get(*index) } else { None };
        known.copied().unwrap_or_else(|| self.number(Value::Leaf(operand.clone())))
    }

    /// The reads that claim anything.
    fn reads<'f>(&mut self, function: &'f Function) -> Vec<Read<'f>> {
        let (mut numbers, mut reads) = (Vec::new(), Vec::new());
        for inst in &function.body {
            let mut args: Vec<usize> = inst.args.iter().map(|arg| self.of(arg, &numbers)).collect();
            args.extend(inst.symbol.clone().map(|name| self.number(Value::Symbol(name))));
            let types = [inst.ty.clone(), inst.pointee.clone()];
            let number = self.number(Value::Computed(inst.op, inst.predicate, types, inst.path.clone(), args));
            numbers.push(number);
            if !inst.claims.is_empty() {
                let address = (inst.op == Op::Load).then(|| self.address(function, &inst.args[0], &numbers)).flatten();
                reads.push(Read { inst, number, address });
            }
        }
        reads
    }

    /// `None` for a step between padded lanes, whose size depends on the release.
    fn address<'f>(&mut self, function: &'f Function, mut pointer: &'f Operand, numbers: &[usize]) -> Option<Address> {
        let (layout, mut address) = (&function.layout, Address::default());
        while let Some(step) = function.definition(pointer).filter(|inst| inst.op == Op::Gep) {
            let mut ty = step.pointee.clone();
            for (place, index) in step.args.iter().enumerate().skip(1) {
                ty = match ty {
                    _ if place == 1 => ty,
                    Type::Struct { fields, packed } => {
                        let field = step.immediate(place)? as usize;
                        address.offset = address.offset.wrapping_add(layout.field_offset(&fields, packed, field));
                        ty = fields[field].clone();
                        continue;
                    }
                    Type::Array(_, element) => (*element).clone(),
                    vector => {
                        Some(vector.element()?.into()).filter(|lane| 8 * layout.stride(lane) == lane.width().into())?
                    }
                };
                let (sum, count) = match index.constant().and_then(|index| index.splat_bits()) {
                    Some(count) => (&mut address.offset, count.resize_signed(64).low_word()),
                    None => (address.terms.entry(self.of(index, numbers)).or_default(), 1),
                };
                *sum = sum.wrapping_add(count.wrapping_mul(layout.stride(&ty)));
            }
            pointer = &step.args[0];
        }
        address.terms.insert(self.of(pointer, numbers), 1);
        Some(address)
    }
}
