//! Calls of a target's own intrinsics, and the values that only scalable vectors start from.

use crate::{Builder, Profile, Syntax};
use laneproof_ir::ll::NEWEST_RELEASE;
use laneproof_ir::row::{self, Form, Row};
use laneproof_ir::{Constant, Inst, Isa, Lane, Op, Operand, Scalar, Type};
use std::sync::LazyLock;

/// The forms that were held against hardware, and those of a GPU, whose code is proved. Of several with one name, the first is the newest release's.
static FORMS: LazyLock<Vec<(&Row, &Form)>> = LazyLock::new(|| {
    let mut names = std::collections::HashSet::new();
    let all = row::all().flat_map(|row| row.forms.iter().map(move |form| (row, form)));
    let named = all.filter(|(_, form)| !form.intrinsic.is_empty() && names.insert(&form.intrinsic));
    let is_usable = |form: &Form| !form.is_unchecked || form.first_generation.is_some();
    named.filter(|(_, form)| is_usable(form) && form.result.element().is_some()).collect()
});

/// Function attributes under which a back end can select all those forms.
const PROCESSORS: &[(Isa, &[&str])] = &[
    (Isa::X86, &[r#""target-cpu"="haswell""#, r#""target-features"="+aes""#]),
    (Isa::AArch64, &[r#""target-cpu"="neoverse-v2""#, r#""target-features"="+aes,+sha3,+sve2p1""#]),
    (Isa::Amdgpu, &[]),
];

impl Builder<'_, '_> {
    /// `None` if the target has no rows, or the function asks for another processor.
    fn processor(&self) -> Option<&'static [&'static str]> {
        let target = self.settings.target?;
        let (_, attrs) = PROCESSORS.iter().find(|(isa, _)| *isa == target.isa)?;
        let is_other = |stated: &String| stated.starts_with("\"target-") && !attrs.contains(&stated.as_str());
        let is_readable = self.settings.release >= NEWEST_RELEASE && self.settings.syntax != Syntax::Mir;
        (is_readable && !self.function.compiler_attrs.iter().any(is_other)).then_some(attrs)
    }

    /// A form of one of the target's rows, with that result if one is given.
    pub fn form(&mut self, result: Option<&Type>) -> Option<(&'static Row, &'static Form)> {
        let (settings, target) = (self.settings, self.processor().and(self.settings.target)?);
        let fits = |(row, form): &(&'static Row, &'static Form)| {
            let types = || form.args.iter().chain([&form.result]);
            result.is_none_or(|ty| *ty == form.result)
                && target.owns(row.owner)
                && form.first_generation.is_none_or(|first| target.generation >= Some(first))
                && !settings.without.contains(&Op::Row(row))
                && types().any(Type::is_scalable) == (settings.profile == Profile::Scalable)
                && types().all(|ty| settings.allows_type(ty))
        };
        self.random.choose(FORMS.iter().copied().filter(fits))
    }

    pub fn target_intrinsic(&mut self, ty: &Type) -> Option<Operand> {
        let (row, form) = self.form(Some(ty))?;
        let mut inst = form.example(row, |count| self.random.below(count as usize) as u64).body.pop()?;
        for (arg, ty) in inst.args.iter_mut().zip(&form.args).filter(|(arg, _)| arg.constant().is_none()) {
            // Most code for scalable vectors runs under a predicate that is all true.
            let is_full = ty.is_scalable() && ty.element() == Some(Scalar::BOOL) && self.random.one_in(2);
            *arg = if is_full { Constant::int(ty.clone(), -1).into() } else { self.value(ty) };
        }
        for attr in self.processor()?.iter().copied().map(String::from) {
            if !self.function.compiler_attrs.contains(&attr) {
                self.function.compiler_attrs.push(attr);
            }
        }
        Some(self.function.push(inst))
    }

    /// `vscale`, the numbers of the lanes, or one scalar in all of them.
    pub fn of_any_length(&mut self, ty: &Type) -> Option<Operand> {
        let element = ty.element().filter(|_| self.settings.syntax != Syntax::Mir)?;
        let op = if ty.is_scalable() { Op::StepVector } else { Op::VScale };
        if element.is_int() && element.width() >= 8 && self.random.one_in(3) && !self.settings.without.contains(&op) {
            let inst = Inst::new(op, ty.clone(), Vec::new());
            return self.function.check(&inst).is_ok().then(|| self.function.push(inst));
        }
        (ty.is_scalable() && self.settings.has_poison()).then_some(())?;
        let (empty, scalar) =
            (Operand::from(Constant::splat(ty.clone(), Lane::Poison)), self.variable(&element.into()));
        let first = self.apply(Op::InsertElement, vec![empty.clone(), scalar, super::arrays::long(0)])?;
        let mask = Constant::int(ty.with_element(Scalar::Int(32)), 0);
        self.apply(Op::ShuffleVector, vec![first, empty, mask.into()])
    }
}
