//! Counted loops in the shapes that a loop vectorizer takes.

use super::arrays::{OFFSETS, long};
use crate::Builder;
use laneproof_ir::{Bits, Constant, Exit, Flags, Inst, Lane, Op, Operand, Predicate, Type};

const TRIP_COUNTS: &[i64] = &[3, 4, 7, 8, 9, 15, 16, 17, 24, 31, 32, 33, 64];
const INT_REDUCTIONS: &[Op] = {
    use Op::*;
    &[Add, Add, Add, Sub, Mul, And, Or, Xor, SMin, SMax, UMin, UMax]
};
const FLOAT_REDUCTIONS: &[Op] = {
    use Op::*;
    &[FAdd, FAdd, FAdd, FSub, FMul, MinNum, MaxNum, Minimum, Maximum]
};

/// How a value gets from one iteration to the next.
#[derive(Clone, Copy, PartialEq)]
enum Carried {
    Reduction,
    ConditionalReduction,
    /// A minimum or maximum, as a compare and a select.
    Extreme,
    /// The index, an element or a constant, from the last iteration in which a condition held.
    LastFound,
    /// A value of the iteration before.
    Recurrence,
    /// A second counter.
    Induction,
}

const CARRIED: &[(usize, Carried)] = &[
    (6, Carried::Reduction),
    (2, Carried::ConditionalReduction),
    (2, Carried::Extreme),
    (3, Carried::LastFound),
    (3, Carried::Recurrence),
    (1, Carried::Induction),
];

impl Builder<'_, '_> {
    /// Writes a loop and the start of the block after it. Returns what the function should return, if anything.
    pub fn counted_loop(&mut self) -> Option<Option<Operand>> {
        let counter_type = Type::int(*self.random.pick(&[64, 64, 32]));
        let number = |value: i64| Operand::from(Constant::int(counter_type.clone(), value));
        let (leaves_early, counts_down) = (self.random.one_in(6), self.random.one_in(4));
        let only_searches = leaves_early && !self.random.one_in(3);
        let trips = (only_searches || self.random.one_in(3)).then(|| *self.random.pick(TRIP_COUNTS));
        let bound = trips.map_or_else(|| self.variable_bound(&counter_type), number);
        let pacer = trips.filter(|_| !leaves_early && !counts_down && self.random.one_in(2)).map(|it| self.pacer(it));
        let count = if only_searches { 0 } else { *self.random.pick(&[0, 1, 1, 1, 2]) };
        let starts: Vec<(Carried, Operand)> = (0..count).map(|_| self.start_of_carried()).collect();
        let entry = if trips.is_some() {
            self.end_block("entry", Exit::Jump(1))
        } else {
            let runs = self.test("sgt", bound.clone(), number(0));
            self.branch(runs)
        };

        let (header, first) = (self.blocks.len(), self.function.body.len());
        let counter = self.phi(vec![(entry, if counts_down { bound.clone() } else { number(0) })]);
        let phis: Vec<Operand> = starts.iter().map(|(_, start)| self.phi(vec![(entry, start.clone())])).collect();
        let pacer = pacer.map(|[start, step, end]| [self.phi(vec![(entry, start)]), step, end]);
        // A reduction with another use is none.
        self.hide_from(first + 1);
        self.index = Some(self.resized(counter.clone(), &Type::int(64))?);
        let early = if leaves_early { Some(self.condition().map(|stays| self.branch(stays))?) } else { None };
        let stores = if only_searches { 0 } else { usize::from(count == 0) + self.random.below(2) };
        (0..stores).try_for_each(|_| self.store_in_loop())?;
        let updates = starts.iter().zip(&phis).map(|((kind, _), phi)| self.update(*kind, phi.clone(), &counter));
        let updates = updates.collect::<Option<Vec<Operand>>>()?;

        let step = *self.random.weighted(&[(8, 1), (1, 2), (1, 3)]);
        let (change, end) = if counts_down { (-step, number(0)) } else { (step, bound) };
        let flags = if counts_down { Flags::NSW } else { self.some_of(Flags::NUW) | Flags::NSW };
        let next = self.exactly(Op::Add, vec![counter.clone(), number(change)], flags);
        let ordered = if counts_down { "sgt" } else { *self.random.pick(&["slt", "ult"]) };
        let predicate = if step == 1 && self.random.one_in(2) { "ne" } else { ordered };
        let (paced, condition) = match pacer {
            Some(pacer) => self.paced(pacer).map(|[next, goes_on]| (Some(next), goes_on))?,
            None => (None, self.test(predicate, next.clone(), end)),
        };
        let exit = Exit::Branch { condition, if_true: header, if_false: self.blocks.len() + 1 };
        let latch = self.end_block("loop", exit);
        for (offset, value) in [&next].into_iter().chain(&updates).chain(&paced).enumerate() {
            self.function.body[first + offset].incoming.push(latch);
            self.function.body[first + offset].args.push(value.clone());
        }
        self.hide_from(first);
        trips.filter(|_| leaves_early).into_iter().for_each(|trips| self.promise_elements(trips));

        let skipped = trips.is_none().then_some(entry);
        skipped.into_iter().chain(early).for_each(|from| self.lead_here(from));
        let mut ends: Vec<_> = starts.into_iter().zip(phis).zip(updates).map(|(((_, a), b), c)| [a, b, c]).collect();
        ends.extend(early.map(|_| [number(-1), counter, number(-1)]));
        let sources = [skipped, early, Some(latch)];
        let join = |values: [Operand; 3]| {
            self.phi(sources.into_iter().zip(values).filter_map(|(from, value)| Some((from?, value))).collect())
        };
        let mut results: Vec<Operand> = ends.into_iter().map(join).collect();
        let result = results.pop();
        self.index = Some(long(0));
        results.into_iter().for_each(|value| self.store_element(value));
        Some(result)
    }

    /// The start, step and end of a counter of any type, which ends the loop in the place of its index. It runs near
    /// zero, or near the place where its type wraps or starts to round.
    fn pacer(&mut self, trips: i64) -> [Operand; 3] {
        let (ty, at_limit) = (self.array_element(), self.random.one_in(2));
        let first = -(self.random.below(2 * trips as usize) as i64);
        // A float that rounds may stay where it is after a step of one.
        let step = *self.random.pick(&[1, 2, 3, 5][usize::from(at_limit && ty.format().is_some())..]);
        let sign = if self.random.one_in(4) { -1 } else { 1 };
        let number = |value: i64, is_offset: bool| {
            let bits = match (ty.format(), at_limit && is_offset) {
                (Some(format), true) => {
                    Bits::new(ty.width(), format.round((sign * ((2 << format.fraction_bits()) + value)) as f64))
                }
                (Some(format), false) => Bits::new(ty.width(), format.round((sign * value) as f64)),
                (None, true) => Bits::signed(ty.width(), sign * value).add(&Bits::sign_bit(ty.width())),
                (None, false) => Bits::signed(ty.width(), sign * value),
            };
            Constant::splat(ty.clone(), Lane::Bits(bits)).into()
        };
        [number(first * step, true), number(step, false), number((first + trips) * step, true)]
    }

    /// The next value of such a counter, and whether the loop goes on.
    fn paced(&mut self, [counter, step, end]: [Operand; 3]) -> Option<[Operand; 2]> {
        let is_float = self.function.type_of(&counter).format().is_some();
        let step_bits = step.constant()?.splat_bits()?;
        let predicate = match (is_float, step_bits.bit(step_bits.width() - 1)) {
            (true, false) => "olt",
            (true, true) => "ogt",
            (false, false) => *self.random.pick(&["ne", "slt", "ult"]),
            (false, true) => *self.random.pick(&["ne", "sgt", "ugt"]),
        };
        let (add, compare) = if is_float { (Op::FAdd, Op::FCmp) } else { (Op::Add, Op::ICmp) };
        let next = self.exactly(add, vec![counter, step], Flags::NONE);
        let test = Inst::new(compare, Type::BOOL, vec![next.clone(), end]);
        Some([next, self.function.push(test.with_predicate(Predicate::parse(predicate, is_float)?))])
    }

    /// Mostly masked, so that few inputs run past their arrays.
    fn variable_bound(&mut self, ty: &Type) -> Operand {
        let count = self.function.add_param("n", ty.clone());
        self.function.params[0].attrs.noundef = true;
        let mask = Constant::int(ty.clone(), *self.random.pick(&[15, 31, 63]));
        if self.random.one_in(4) { count } else { self.exactly(Op::And, vec![count, mask.into()], Flags::NONE) }
    }

    /// A loop that may leave early is vectorized only if it could have read all its elements.
    fn promise_elements(&mut self, trips: i64) {
        for array in &self.arrays {
            if let (Operand::Param(index), Some(element)) = (&array.base, &array.element) {
                let (attrs, size) = (&mut self.function.params[*index].attrs, u64::from(element.width() / 8));
                (attrs.align, attrs.dereferenceable) = (size, size * ((trips * array.stride) as u64 + OFFSETS as u64));
            }
        }
    }

    fn start_of_carried(&mut self) -> (Carried, Operand) {
        let (kind, ty) = (*self.random.weighted(CARRIED), self.array_element());
        let start = match self.random.below(3) {
            0 => self.leaf(&ty),
            1 => self.constant(&ty).into(),
            _ => Constant::int(ty, 0).into(),
        };
        (kind, start)
    }

    fn store_in_loop(&mut self) -> Option<()> {
        if self.settings.has_memory() && self.random.one_in(5) {
            return self.update_element();
        }
        if !self.random.one_in(3) {
            self.store_expression();
            return Some(());
        }
        let condition = self.condition()?;
        let (test, first) = (self.branch(condition), self.function.body.len());
        self.store_expression();
        self.end_block("then", Exit::Jump(test + 2));
        self.hide_from(first);
        self.lead_here(test);
        Some(())
    }

    /// An operation that a vectorizer can reduce by, and flags that may let it.
    pub fn reduction(&mut self, ty: &Type) -> (Op, Flags) {
        let op = *self.random.pick(if ty.format().is_some() { FLOAT_REDUCTIONS } else { INT_REDUCTIONS });
        let flags = match ty.format() {
            Some(_) => self.reduction_flags(),
            None if self.random.one_in(4) => self.some_of(op.flags() & Flags::WRAP),
            None => Flags::NONE,
        };
        (op, flags)
    }

    fn reduction_flags(&mut self) -> Flags {
        *self.random.pick(&[Flags::NONE, Flags::REASSOC, Flags::NNAN | Flags::NSZ, Flags::FAST, Flags::FAST])
    }

    /// The value of `phi` in the next iteration.
    fn update(&mut self, kind: Carried, phi: Operand, counter: &Operand) -> Option<Operand> {
        let ty = self.function.type_of(&phi).clone();
        let is_float = ty.format().is_some();
        let is_conditional = matches!(kind, Carried::ConditionalReduction | Carried::LastFound);
        let condition = if is_conditional { Some(self.condition()?) } else { None };
        let value = match (kind, self.random.below(4)) {
            (Carried::Induction, _) | (Carried::LastFound, 0) => self.constant(&ty).into(),
            (Carried::LastFound, 1 | 2) if !is_float => self.resized(counter.clone(), &ty)?,
            _ => self.expression(&ty),
        };
        let (first, (op, flags)) = (self.function.body.len(), self.reduction(&ty));
        let updated = match kind {
            Carried::Reduction | Carried::ConditionalReduction => self.exactly(op, vec![phi.clone(), value], flags),
            Carried::Induction => {
                let op = if is_float { Op::FAdd } else { Op::Add };
                self.store_element(phi.clone());
                self.exactly(op, vec![phi.clone(), value], flags & op.flags())
            }
            Carried::Extreme => {
                let is_better = self.compare(value.clone(), phi.clone())?;
                let flags = if is_float { flags } else { Flags::NONE };
                self.function.body.last_mut()?.flags = flags;
                self.exactly(Op::Select, vec![is_better, value, phi.clone()], flags)
            }
            Carried::LastFound => value,
            Carried::Recurrence => {
                let both = self.exactly(op, vec![value.clone(), phi.clone()], Flags::NONE);
                self.store_element(both);
                value
            }
        };
        let updated = match condition {
            Some(condition) => self.function.push(Inst::new(Op::Select, ty, vec![condition, updated, phi])),
            None => updated,
        };
        self.hide_from(first);
        Some(updated)
    }
}
