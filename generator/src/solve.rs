//! Finds values for the symbolic constants of a rule that meet its precondition.
//!
//! This is a local search: take a condition that fails, and change one constant or lane that it reads until it
//! holds. The candidates include whatever the condition's own parts come to, which solves equalities at once.

use crate::builder::typing::takes_indices;
use crate::edges::{edge, related};
use crate::{Builder, Profile, Random, Settings};
use laneproof_ir::formula::lane_width;
use laneproof_ir::rule::{Constants, Rewrite, Role};
use laneproof_ir::{Bits, Constant, Lane, Op, Operand, Type};

const TRIES_PER_CONDITION: usize = 48;
const ROUNDS: usize = 4;
const TRIES_FOR_ORDINARY: usize = 12;
const SAMPLES: usize = 8;

/// A constant parameter, and the one lane of it that is read, if it is just one.
type Unknown = (usize, Option<usize>);

/// A value for each parameter of `rewrite` that is not a run-time value. Most draws meet the precondition.
pub fn constants_for(rewrite: &Rewrite, random: &mut Random) -> Vec<Option<Constant>> {
    Builder::new(&Settings::new(Profile::Mixed), random).solve(rewrite)
}

impl Builder<'_, '_> {
    /// A constant for each parameter that is one. The conditions may still fail, which makes a near miss.
    pub fn solve(&mut self, rewrite: &Rewrite) -> Vec<Option<Constant>> {
        let mut values = self.guess(rewrite);
        self.meet_conditions(rewrite, &mut values);
        values
    }

    /// As `solve`, with constants that a compiler does not fold away, if a few tries find some.
    pub fn ordinary_constants(&mut self, rewrite: &Rewrite) -> Vec<Option<Constant>> {
        let draw = |_| {
            let mut values = self.guess(rewrite);
            for (param, value) in values.iter_mut().enumerate() {
                let is_number = |it: &&mut Constant| it.ty.element().is_some_and(|lane| lane.is_int());
                if let Some(constant) = value.as_mut().filter(is_number)
                    && indexed_lanes(rewrite, param).is_none()
                    && self.random.one_in(2)
                {
                    *constant =
                        Constant::int(constant.ty.clone(), self.random.below(lane_width(&constant.ty) as usize) as i64);
                }
            }
            self.meet_conditions(rewrite, &mut values);
            values
        };
        let tries: Vec<_> = (0..TRIES_FOR_ORDINARY).map(draw).collect();
        tries.into_iter().min_by_key(|values| oddness(rewrite, values)).expect("there was a try")
    }

    /// As `solve`, with no regard to the conditions.
    pub fn guess(&mut self, rewrite: &Rewrite) -> Vec<Option<Constant>> {
        let mut values: Vec<Option<Constant>> = Vec::new();
        for (index, role) in rewrite.roles.iter().enumerate() {
            values.push((*role != Role::Value).then(|| self.first_guess(rewrite, index)));
        }
        values
    }

    fn meet_conditions(&mut self, rewrite: &Rewrite, values: &mut [Option<Constant>]) {
        let has_gaps = self.random.one_in(3);
        for _ in 0..ROUNDS {
            let mut all_held = true;
            for condition in &rewrite.conditions {
                if !Constants::new(&rewrite.before, values).holds(condition) {
                    self.repair(rewrite, condition, has_gaps, values);
                    all_held = false;
                }
            }
            if all_held {
                break;
            }
        }
    }

    fn first_guess(&mut self, rewrite: &Rewrite, param: usize) -> Constant {
        let ty = &rewrite.before.params[param].ty;
        let guess = match indexed_lanes(rewrite, param) {
            Some(lanes) if rewrite.roles[param] == Role::Mask => self.shuffle_mask(ty.lane_count(), lanes),
            Some(lanes) => self.lane_index(ty.clone(), lanes),
            None => self.constant(ty),
        };
        let elements = ty.lane_types().into_iter();
        let lanes =
            guess.lanes.iter().zip(elements).map(|(lane, it)| lane.bits().cloned().unwrap_or(Bits::ones(it.width())));
        Constant::new(ty.clone(), lanes.map(Lane::Bits))
    }

    fn repair(&mut self, rewrite: &Rewrite, condition: &Operand, has_gaps: bool, values: &mut [Option<Constant>]) {
        let (unknowns, parts) = parts_of(rewrite, condition);
        for _ in 0..TRIES_PER_CONDITION {
            let Some((param, lane)) = self.random.choose(unknowns.iter().copied()) else { return };
            let Some(old) = values[param].clone() else { return };
            let Some(element) = old.ty.element() else { return };
            let sources = indexed_lanes(rewrite, param).map(|lanes| 2 * lanes);
            let part = parts[self.random.below(parts.len())];
            let seen = Constants::new(&rewrite.before, values).evaluate(part);
            let seen = seen.as_ref().and_then(|seen| seen.lanes[0].bits()).filter(|bits| bits.width() > 1);
            let mut bits = match (self.random.below(4), seen, sources) {
                (0, Some(seen), _) => seen.resize(element.width()),
                (1, Some(seen), _) => related(&seen.resize(element.width()), element, self.random),
                (_, _, Some(sources)) => Bits::new(element.width(), self.random.below(sources + 1) as u64),
                _ => edge(element, self.random),
            };
            let is_mask = rewrite.roles[param] == Role::Mask;
            if is_mask && sources.is_some_and(|sources| bits.saturated() >= sources as u64) {
                // An unspecified entry meets most conditions, and tests the least.
                if !has_gaps && !self.random.one_in(16) {
                    continue;
                }
                bits = Bits::ones(element.width());
            }
            let mut lanes = old.lanes.to_vec();
            match lane.or_else(|| (is_mask || self.random.one_in(3)).then(|| self.random.below(lanes.len()))) {
                Some(lane) => lanes[lane] = Lane::Bits(bits),
                None => lanes.fill(Lane::Bits(bits)),
            }
            values[param] = Some(Constant::new(old.ty, lanes));
            if Constants::new(&rewrite.before, values).holds(condition) {
                return;
            }
        }
    }
}

/// How many conditions fail, then how many amounts are out of range, then how many operations do nothing, then how
/// many constants are 0, 1 or -1.
fn oddness(rewrite: &Rewrite, values: &[Option<Constant>]) -> [usize; 4] {
    let mut expressions = Constants::new(&rewrite.before, values);
    let failing = rewrite.conditions.iter().filter(|condition| !expressions.holds(condition)).count();
    let insts = rewrite.before.body.iter().zip(&rewrite.pattern);
    let shifts = insts.filter(|(inst, is_pattern)| **is_pattern && matches!(inst.op, Op::Shl | Op::LShr | Op::AShr));
    let amounts = shifts.filter_map(|(inst, _)| expressions.evaluate(&inst.args[1]));
    let is_oversized =
        |amount: &Constant| amount.lanes.iter().filter_map(Lane::bits).any(|it| it.saturated() >= it.width().into());
    let numbers = values.iter().enumerate().filter(|(param, _)| indexed_lanes(rewrite, *param).is_none());
    let splats = numbers.filter_map(|(_, value)| value.as_ref()?.splat_bits());
    [
        failing,
        amounts.filter(is_oversized).count(),
        idle_operations(rewrite, values),
        splats.filter(|bits| bits.saturated() < 2 || bits.is_ones()).count(),
    ]
}

/// How many operations of the left side give a constant, or one of their operands, on each of a few inputs. A compiler
/// drops those before it looks for a pattern.
fn idle_operations(rewrite: &Rewrite, constants: &[Option<Constant>]) -> usize {
    let (before, mut random) = (&rewrite.before, Random::from_seed(0));
    let mut input = |sample: usize| -> Vec<Option<Constant>> {
        let mut bits = |width| match sample {
            0 => Bits::zero(width),
            1 => Bits::ones(width),
            2 => Bits::sign_bit(width),
            3 => Bits::sign_bit(width).not(),
            _ => Bits::new(64, random.word()).resize(width),
        };
        let mut drawn = |ty: &Type| {
            let element = ty.element().filter(|element| !element.is_pointer())?;
            Some(Constant::new(
                ty.clone(),
                Vec::from_iter((0..ty.lane_count()).map(|_| Lane::Bits(bits(element.width())))),
            ))
        };
        before
            .params
            .iter()
            .zip(constants)
            .map(|(param, constant)| constant.clone().or_else(|| drawn(&param.ty)))
            .collect()
    };
    let inputs: Vec<_> = (0..SAMPLES).map(&mut input).collect();
    let mut runs: Vec<_> = inputs.iter().map(|input| Constants::new(before, input)).collect();
    let mut on_each = |operand: &Operand| runs.iter_mut().map(|run| run.evaluate(operand)).collect::<Option<Vec<_>>>();
    let is_idle = |index: &usize| {
        on_each(&Operand::Inst(*index)).is_some_and(|own| {
            own.iter().all(|value| *value == own[0])
                || before.body[*index].args.iter().any(|arg| on_each(arg).as_ref() == Some(&own))
        })
    };
    (0..before.body.len()).filter(|index| rewrite.pattern[*index]).filter(is_idle).count()
}

/// The length of the vector that a parameter indexes on the left side, as a lane index or as a mask.
fn indexed_lanes(rewrite: &Rewrite, param: usize) -> Option<usize> {
    let mut insts = rewrite.before.body.iter().zip(&rewrite.pattern).filter(|(_, is_pattern)| **is_pattern);
    let (inst, _) =
        insts.find(|(inst, _)| takes_indices(inst.op) && inst.args.last() == Some(&Operand::Param(param)))?;
    Some(rewrite.before.type_of(&inst.args[0]).lane_count())
}

/// The constants that a condition reads, and all its subexpressions.
fn parts_of<'a>(rewrite: &'a Rewrite, condition: &'a Operand) -> (Vec<Unknown>, Vec<&'a Operand>) {
    let (mut unknowns, mut parts, mut next) = (Vec::new(), vec![condition], 0);
    while let Some(part) = parts.get(next).copied() {
        next += 1;
        match (part, rewrite.before.definition(part)) {
            (Operand::Param(param), _) => unknowns.push((*param, None)),
            (_, Some(inst)) => match (inst.op, &inst.args[0], inst.immediate(1)) {
                (Op::ExtractElement, Operand::Param(param), Some(lane)) => unknowns.push((*param, Some(lane as usize))),
                _ => {
                    for arg in &inst.args {
                        parts.extend((!parts.contains(&arg)).then_some(arg));
                    }
                }
            },
            _ => {}
        }
    }
    let exists = |param: usize, lane: usize| lane < rewrite.before.params[param].ty.lane_count();
    unknowns.retain(|(param, lane)| rewrite.roles[*param] != Role::Value && exists(*param, lane.unwrap_or(0)));
    (unknowns, parts)
}
