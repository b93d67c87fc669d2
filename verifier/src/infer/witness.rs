//! "For all constants, some input shows the rule wrong", as a refinement that the verifier can prove.
//!
//! The first function freezes poison to get the input, and returns whether the sides differ on it. A proof may settle
//! that choice, so `true` refines it just if such an input always exists. No other choice may be left to settle, so
//! this is only for rules whose operations have one result.

use laneproof_ir::formula::{Builder, int_like, lane_width, number};
use laneproof_ir::rule::{Rewrite, Role};
use laneproof_ir::{
    Bits, Constant, Effect, Flags, Freedom, Function, Inst, Lane, Op, Operand, Predicate, Result, Type,
};

fn has_one_result(inst: &Inst) -> bool {
    use Op::*;
    // What counts as true for it may be unconfirmed, which is a choice too.
    let asks_the_target = inst.op == VSelect;
    let is_pure = match inst.op.effect() {
        Effect::Pure | Effect::Assumes => true,
        Effect::MayTrap => matches!(inst.op, UDiv | URem | SDiv | SRem) && inst.ty.shape().is_none(),
        Effect::Reads(_) | Effect::Writes(_) | Effect::Allocates | Effect::Acts => false,
    };
    is_pure && !asks_the_target && inst.op.freedom() == Freedom::Exact && !inst.flags.contains(Flags::NSZ)
}

/// The two functions, if the rewrite is of that kind.
pub fn always_wrong(rewrite: &Rewrite) -> Option<[Function; 2]> {
    let is_suited = |side: &Function| {
        let has_undef = side.operands().filter_map(Operand::constant).any(|it| it.lanes.contains(&Lane::Undef));
        let is_number = |value| side.type_of(value).element().is_some_and(|lane| !lane.is_pointer());
        let returns_numbers = side.results.iter().all(|output| is_number(&output.value));
        !has_undef
            && returns_numbers
            && side.operands().all(|it| !side.type_of(it).is_pointer())
            && side.body.iter().all(has_one_result)
    };
    let has_no_analysis = rewrite.roles.iter().all(|role| matches!(role, Role::Value | Role::Constant));
    if !has_no_analysis
        || rewrite.before.results.is_empty()
        || !is_suited(&rewrite.before)
        || !is_suited(&rewrite.after)
    {
        return None;
    }
    let claim = Claim(Builder::new(rewrite.before.clone())).of(rewrite).ok()?;
    let mut truth = claim.clone();
    truth.body.clear();
    truth.set_result(number(&Type::BOOL, 1));
    Some([claim, truth])
}

struct Claim(Builder);

/// One side on the chosen input.
struct Run {
    results: Vec<Operand>,
    /// It is sure to have undefined behaviour, or sure to have none.
    traps: Operand,
    is_safe: Operand,
}

impl Claim {
    fn of(mut self, rewrite: &Rewrite) -> Result<Function> {
        // A poison lane beside others would hide constants for which the rule matters.
        if self.0.ty(&rewrite.before.results[0].value).shape().is_some() {
            return Err(self.0.unsupported("a vector"));
        }
        // The parameters show that with these constants the before side can have a value at all.
        let has_value = self.has_value(&rewrite.before.results[0].value)?;
        self.0.push(Inst::new(Op::Assume, Type::Void, vec![has_value]))?;
        let mut args = Vec::new();
        for (index, (role, param)) in rewrite.roles.iter().zip(&rewrite.before.params).enumerate() {
            let poison = Constant::splat(param.ty.clone(), Lane::Poison).into();
            args.push(if *role == Role::Value { self.frozen(&poison)? } else { Operand::Param(index) });
        }
        let (before, after) = (self.run(&rewrite.before, &args)?, self.run(&rewrite.after, &args)?);
        let (mut differs, mut is_defined) = (number(&Type::BOOL, 0), before.is_safe);
        for (old, new) in before.results.iter().zip(&after.results) {
            let [old_bits, new_bits] = [self.bits(old)?, self.bits(new)?];
            let (is_other, has_value) = (self.compare(Predicate::NE, &old_bits, &new_bits)?, self.has_value(new)?);
            let is_wrong = self.0.apply(Op::Select, &[&has_value, &is_other, &number(&Type::BOOL, 1)])?;
            let had_value = self.has_value(old)?;
            let is_wrong = self.0.apply(Op::And, &[&had_value, &is_wrong])?;
            differs = self.0.apply(Op::Or, &[&differs, &is_wrong])?;
        }
        differs = self.0.apply(Op::And, &[&differs, &after.is_safe])?;
        differs = self.0.apply(Op::Or, &[&differs, &after.traps])?;
        is_defined = self.0.apply(Op::And, &[&is_defined, &differs])?;
        self.0.function.set_result(is_defined);
        Ok(self.0.function)
    }

    fn run(&mut self, side: &Function, args: &[Operand]) -> Result<Run> {
        let mut run = Run { results: Vec::new(), traps: number(&Type::BOOL, 0), is_safe: number(&Type::BOOL, 1) };
        let mut values: Vec<Operand> = Vec::new();
        let moved = |values: &[Operand], value: &Operand| match value {
            Operand::Param(index) => args[*index].clone(),
            Operand::Inst(index) => values[*index].clone(),
            Operand::Const(_) => value.clone(),
        };
        for inst in &side.body {
            let mut inst = inst.clone();
            inst.args = inst.args.iter().map(|arg| moved(&values, arg)).collect();
            let is_fine = match inst.op.effect() {
                Effect::Assumes => {
                    inst = Inst::new(Op::Copy, Type::BOOL, inst.args);
                    let (has_value, truth) = (self.has_value(&inst.args[0])?, self.frozen(&inst.args[0])?);
                    Some(self.0.apply(Op::And, &[&has_value, &truth])?)
                }
                Effect::MayTrap => Some(self.guard(&mut inst, &mut run.traps)?),
                _ => None,
            };
            if let Some(is_fine) = is_fine {
                run.is_safe = self.0.apply(Op::And, &[&run.is_safe, &is_fine])?;
            }
            values.push(self.0.push(inst)?);
        }
        run.results = side.results.iter().map(|output| moved(&values, &output.value)).collect();
        Ok(run)
    }

    /// Gives a division a divisor that is safe, and returns whether that is its own.
    fn guard(&mut self, division: &mut Inst, traps: &mut Operand) -> Result<Operand> {
        let (ty, [a, b]) = (division.ty.clone(), [self.frozen(&division.args[0])?, self.frozen(&division.args[1])?]);
        let mut fails = self.compare(Predicate::EQ, &b, &number(&ty, 0))?;
        if matches!(division.op, Op::SDiv | Op::SRem) {
            let least = Constant::splat(ty.clone(), Lane::Bits(Bits::sign_bit(lane_width(&ty)))).into();
            let (is_least, negates) =
                (self.compare(Predicate::EQ, &a, &least)?, self.compare(Predicate::EQ, &b, &number(&ty, -1))?);
            let overflows = self.0.apply(Op::And, &[&is_least, &negates])?;
            fails = self.0.apply(Op::Or, &[&fails, &overflows])?;
        }
        let have_values = [self.has_value(&division.args[0])?, self.has_value(&division.args[1])?];
        let is_sure = self.0.apply(Op::And, &[&have_values[0], &have_values[1]])?;
        let does_trap = self.0.apply(Op::And, &[&is_sure, &fails])?;
        *traps = self.0.apply(Op::Or, &[traps, &does_trap])?;
        division.args = vec![
            self.0.apply(Op::Select, &[&fails, &number(&ty, 0), &a])?,
            self.0.apply(Op::Select, &[&fails, &number(&ty, 1), &b])?,
        ];
        self.0.apply(Op::Xor, &[&is_sure, &does_trap])
    }

    fn has_value(&mut self, value: &Operand) -> Result<Operand> {
        self.0.push(Inst::new(Op::NotPoison, Type::BOOL, vec![value.clone()]))
    }

    fn frozen(&mut self, value: &Operand) -> Result<Operand> {
        self.0.push(Inst::new(Op::Freeze, self.0.ty(value), vec![value.clone()]))
    }

    /// All lanes as one integer, which is any if a lane is poison.
    fn bits(&mut self, value: &Operand) -> Result<Operand> {
        let (frozen, ty) = (self.frozen(value)?, self.0.ty(value));
        if ty.shape().is_none() {
            return self.0.cast(&frozen, &int_like(&ty));
        }
        self.0.push(Inst::new(Op::Bitcast, Type::int(ty.width()), vec![frozen]))
    }

    fn compare(&mut self, predicate: Predicate, a: &Operand, b: &Operand) -> Result<Operand> {
        self.0.push(Inst::new(Op::ICmp, Type::BOOL, vec![a.clone(), b.clone()]).with_predicate(predicate))
    }
}
