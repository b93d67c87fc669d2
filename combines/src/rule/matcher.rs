//! Binds the left side of a rule to the instructions of a program.

use crate::Site;
use laneproof_ir::rule::{Rewrite, Role, plain_mask};
use laneproof_ir::{Bits, Constant, DenormalMode, Flags, Format, Inst, Lane, Op, Operand, Scalar, Type};

/// What the values of a rule's left side are in the program.
pub(super) struct Match {
    pub params: Vec<Option<Operand>>,
    pub insts: Vec<Option<Operand>>,
    /// Constant expressions, with the constant that each must come to.
    pub expected: Vec<(Operand, Constant)>,
}

impl Match {
    pub fn find(rewrite: &Rewrite, site: &Site) -> Option<Match> {
        let (params, insts) = (vec![None; rewrite.roles.len()], vec![None; rewrite.before.body.len()]);
        let mut matcher = Matcher { rewrite, site, found: Match { params, insts, expected: Vec::new() } };
        matcher.operand(&rewrite.root, &site.root_value())?;
        let found = matcher.found;
        let has_one_use = |value: &Operand| found.bound(value).is_some_and(|value| site.use_count(value) == 1);
        (rewrite.one_use.iter().all(has_one_use) && found.owns_its_choices(rewrite, site)).then_some(found)
    }

    fn bound(&self, value: &Operand) -> Option<&Operand> {
        match value {
            Operand::Param(index) => self.params[*index].as_ref(),
            Operand::Inst(index) => self.insts[*index].as_ref(),
            Operand::Const(_) => None,
        }
    }

    /// A proof may settle the choices of the left side to suit the right side. A use outside the rule would still
    /// see the old choice, so a value that depends on one must have no such use.
    fn owns_its_choices(&self, rewrite: &Rewrite, site: &Site) -> bool {
        let body = &rewrite.before.body;
        let matched = || self.insts.iter().enumerate().filter_map(|(index, value)| Some((index, value.as_ref()?)));
        let mut is_chosen = vec![false; body.len()];
        matched().filter(|(_, value)| **value != site.root_value()).all(|(index, value)| {
            let inherits = body[index].args.iter().any(|arg| matches!(arg, Operand::Inst(arg) if is_chosen[*arg]));
            is_chosen[index] = inherits || site.definition(value).is_some_and(|inst| makes_a_choice(inst, site));
            let inside = matched().flat_map(|(user, _)| &body[user].args).filter(|arg| **arg == Operand::Inst(index));
            !is_chosen[index] || inside.count() == site.use_count(value)
        })
    }
}

/// Whether two runs on the same operands can differ: in a frozen value, a zero's sign, a NaN's bits or a flush.
fn makes_a_choice(inst: &Inst, site: &Site) -> bool {
    let format = inst.args.first().and_then(|arg| site.type_of(arg).format());
    let may_flush = format.is_some_and(|format| site.mode().denormals(format) != DenormalMode::KEPT);
    inst.flags.contains(Flags::NSZ)
        || match inst.op {
            Op::Freeze => true,
            Op::FNeg | Op::FAbs | Op::CopySign | Op::IsFPClass | Op::SIToFP | Op::UIToFP => false,
            Op::FCmp | Op::SetCC => may_flush || format.is_some() && inst.predicate.ignores_nan(),
            Op::MaskedExtLoad => inst.ty.format().is_some(),
            op => op
                .signature()
                .args
                .iter()
                .any(|slot| slot.kind.admits(Scalar::Float(Format::Single)) && !slot.kind.admits(Scalar::BOOL)),
        }
}

struct Matcher<'a> {
    rewrite: &'a Rewrite,
    site: &'a Site<'a>,
    found: Match,
}

impl Matcher<'_> {
    fn operand(&mut self, pattern: &Operand, value: &Operand) -> Option<()> {
        if self.rewrite.before.type_of(pattern) != self.site.type_of(value) {
            return None;
        }
        match *pattern {
            Operand::Const(ref literal) => {
                let constant = self.site.constant(value)?;
                let covers =
                    |(wanted, lane): (&Lane, &Lane)| wanted == lane || (wanted, lane) == (&Lane::Undef, &Lane::Poison);
                literal.lanes.iter().zip(constant.lanes.iter()).all(covers).then_some(())
            }
            Operand::Param(index) => {
                let value = match self.rewrite.roles[index] {
                    Role::Value => value.clone(),
                    Role::Mask => numbered(&self.site.constant(value)?).into(),
                    _ => self.site.constant(value).filter(is_plain)?.into(),
                };
                (*self.found.params[index].get_or_insert_with(|| value.clone()) == value).then_some(())
            }
            Operand::Inst(index) if self.rewrite.pattern[index] => match &self.found.insts[index] {
                Some(earlier) => (earlier == value).then_some(()),
                None => {
                    self.instruction(&self.rewrite.before.body[index], value)?;
                    self.found.insts[index] = Some(value.clone());
                    Some(())
                }
            },
            Operand::Inst(_) => {
                self.found.expected.push((pattern.clone(), self.site.constant(value)?));
                Some(())
            }
        }
    }

    fn instruction(&mut self, pattern: &Inst, value: &Operand) -> Option<()> {
        if let (Op::BuildVector, Operand::Const(constant)) = (pattern.op, value) {
            let element = Type::from(constant.ty.element()?);
            let mut lanes = pattern.args.iter().zip(constant.lanes.iter());
            return lanes
                .try_for_each(|(arg, lane)| self.operand(arg, &Constant::splat(element.clone(), lane.clone()).into()));
        }
        let inst = self
            .site
            .definition(value)
            .filter(|inst| inst.op == pattern.op && inst.args.len() == pattern.args.len())?;
        let is_alike =
            (inst.predicate, &inst.path, &inst.pointee) == (pattern.predicate, &pattern.path, &pattern.pointee);
        let promises_enough = inst.flags.contains(pattern.flags) && inst.align >= pattern.align;
        if !is_alike || !promises_enough || inst.op.reads_memory() && !self.site.memory_unchanged_since(value) {
            return None;
        }
        for (index, (wanted, arg)) in pattern.args.iter().zip(&inst.args).enumerate() {
            match (inst.op, index, arg) {
                (Op::ExtractElement, 1, Operand::Const(lane)) | (Op::InsertElement, 2, Operand::Const(lane)) => {
                    self.operand(wanted, &retyped(lane, self.rewrite.before.type_of(wanted))?.into())?;
                }
                (Op::ShuffleVector | Op::VectorShuffle, 2, Operand::Const(mask)) => {
                    let mask = plain_mask(mask, self.site.type_of(&inst.args[0]).lane_count());
                    let is_computed = matches!(wanted, Operand::Inst(_));
                    self.operand(wanted, &if is_computed { numbered(&mask) } else { mask }.into())?;
                }
                _ => self.operand(wanted, arg)?,
            }
        }
        Some(())
    }
}

fn is_plain(constant: &Constant) -> bool {
    constant.lanes.iter().all(|lane| lane.bits().is_some())
}

/// The same lane index in another width.
fn retyped(index: &Constant, ty: &Type) -> Option<Constant> {
    let lane = match &index.lanes[0] {
        Lane::Bits(bits) if bits.significant_bits() > ty.width() => return None,
        Lane::Bits(bits) => Lane::Bits(bits.resize(ty.width())),
        undefined => undefined.clone(),
    };
    Some(Constant::splat(ty.clone(), lane))
}

/// A mask as rules compute with it: -1 for an unspecified entry.
fn numbered(mask: &Constant) -> Constant {
    let ones = Bits::ones(mask.ty.element().map_or(32, |element| element.width()));
    Constant::new(mask.ty.clone(), mask.lanes.iter().map(|lane| Lane::Bits(lane.bits().unwrap_or(&ones).clone())))
}
