//! Decides the precondition of a matched rule, and adds its right side to the program.

use super::matcher::Match;
use super::reads;
use crate::Site;
use laneproof_ir::rule::{Rewrite, fold, plain_mask};
use laneproof_ir::{Attrs, Constant, Function, Inst, Op, Operand, Type};

fn truth(value: bool) -> Constant {
    Constant::int(Type::BOOL, value.into())
}

pub(super) fn apply(rewrite: &Rewrite, site: &mut Site) -> Option<Operand> {
    let found = Match::find(rewrite, site)?;
    let params: Vec<Operand> = found.params.iter().cloned().collect::<Option<_>>()?;

    let mut before = Side { function: &rewrite.before, params: &params, values: found.insts.clone() };
    let mut comes_to = |value: &Operand| before.value(value, site)?.constant().cloned();
    let holds = found.expected.iter().all(|(value, constant)| comes_to(value).as_ref() == Some(constant))
        && rewrite.conditions.iter().all(|condition| comes_to(condition) == Some(truth(true)));
    site.retract();
    if !holds {
        return None;
    }

    let mut after = Side { function: &rewrite.after, params: &params, values: vec![None; rewrite.after.body.len()] };
    for (index, inst) in rewrite.after.body.iter().enumerate() {
        let matched = rewrite.kept[index].and_then(|kept| found.insts[kept].as_ref());
        if let Some(matched) = matched.filter(|matched| after.is_exactly(inst, matched, site)) {
            after.values[index] = Some(matched.clone());
        } else if inst.op.reads_memory() || inst.has_effect() {
            after.value(&Operand::Inst(index), site)?;
        }
    }
    let value = match rewrite.before.type_of(&rewrite.root).lane_count() {
        0 => Site::nothing(),
        _ => after.value(&rewrite.after.results.first()?.value, site)?,
    };
    reads::are_covered(&rewrite.after, &params, &after.values, site).then_some(value)
}

/// One side of a rule, whose values are folded or added to the program as they are asked for.
struct Side<'a> {
    function: &'a Function,
    params: &'a [Operand],
    values: Vec<Option<Operand>>,
}

impl Side<'_> {
    /// A matched instruction with more flags than the rule's may be poison where the proof had a value.
    fn is_exactly(&self, inst: &Inst, matched: &Operand, site: &Site) -> bool {
        let is_kept = |(arg, actual): (&Operand, &Operand)| match arg {
            Operand::Inst(index) => self.values[*index].as_ref() == Some(actual) || actual.constant().is_some(),
            Operand::Const(literal) => literal.ty != *site.type_of(actual) || arg == actual,
            Operand::Param(_) => true,
        };
        site.definition(matched).is_some_and(|actual| {
            let is_bare = actual.arg_attrs.is_empty() && actual.result_attrs == Attrs::default();
            is_bare && actual.flags == inst.flags && inst.args.iter().zip(&actual.args).all(is_kept)
        })
    }

    fn value(&mut self, operand: &Operand, site: &mut Site) -> Option<Operand> {
        match *operand {
            Operand::Const(_) => Some(operand.clone()),
            Operand::Param(index) => Some(self.params[index].clone()),
            Operand::Inst(index) => {
                if self.values[index].is_none() {
                    self.values[index] = Some(self.compute(&self.function.body[index], site)?);
                }
                self.values[index].clone()
            }
        }
    }

    fn compute(&mut self, inst: &Inst, site: &mut Site) -> Option<Operand> {
        if inst.op == Op::Select
            && let Some(condition) = self.value(&inst.args[0], site)?.constant().and_then(|it| it.splat_bits())
        {
            return self.value(&inst.args[if condition.is_zero() { 2 } else { 1 }], site);
        }
        let mut args: Vec<Operand> = inst.args.iter().map(|arg| self.value(arg, site)).collect::<Option<_>>()?;
        let lanes = || (0..site.type_of(&args[0]).lane_count()).map(|lane| site.known(&args[0], lane));
        match inst.op {
            Op::Known => return Some(truth(lanes().all(|lane| lane.truth() == Some(true))).into()),
            Op::NotPoison => return Some(truth(lanes().all(|lane| !lane.may_be_poison)).into()),
            Op::ShuffleVector | Op::VectorShuffle => {
                args[2] = plain_mask(args[2].constant()?, site.type_of(&args[0]).lane_count()).into();
            }
            _ => {}
        }
        let constants: Option<Vec<_>> = args.iter().map(|arg| arg.constant().cloned()).collect();
        if let Some(constant) = constants.and_then(|constants| fold(inst, &constants)) {
            return Some(constant.into());
        }
        let mut inst = inst.clone();
        inst.args = args;
        Some(site.add(inst))
    }
}
