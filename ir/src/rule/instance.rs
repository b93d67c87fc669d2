//! A rule with a value for every variable and a type for every value.

use super::build::{Setting, build, decided};
use super::builtin::Builtin;
use super::infer::Template;
use super::syntax::{Action, ExprKind};
use super::typed::Typed;
use super::unify::{Choice, Ty};
use super::{Fuel, Rewrite};
use crate::signature::Kind;
use crate::{Error, Flags, Format, FpMode, Op, Owner, Position, Result, Target, Type, limits};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Instance {
    template: Arc<Template>,
    choices: Arc<[Choice]>,
    scratch: u32,
    /// The name and value of each variable.
    values: Arc<[(String, String)]>,
    label: Arc<str>,
    formats: Arc<[Format]>,
}

impl Instance {
    /// Each way to close the open types, or why that way is ill typed.
    pub(super) fn candidates(template: Template, shown: &[(String, String)], fuel: &Fuel) -> Result<Vec<Result<Self>>> {
        let template = Arc::new(template);
        let mut ways = vec![(Vec::new(), shown.to_vec())];
        for alternatives in template.variables.open() {
            let subject = subject(&template, alternatives[0]);
            fuel.spend(ways.len() * alternatives.len() * (ways[0].0.len() + 1), template.at)?;
            let with = |(choices, values): &(Vec<Choice>, Vec<(String, String)>), choice: Choice| {
                let value = match choice {
                    Choice::Element(_, scalar) => (subject.clone(), scalar.to_string()),
                    Choice::Lanes(_, lanes) => (format!("lanes({subject})"), lanes.to_string()),
                };
                ([&choices[..], &[choice]].concat(), [&values[..], &[value]].concat())
            };
            ways = ways.iter().flat_map(|way| alternatives.iter().map(|choice| with(way, *choice))).collect();
        }
        let stated = template.variables.widest();
        let candidate = |(choices, values): (Vec<Choice>, Vec<(String, String)>)| {
            let chosen = choices.iter().map(|choice| if let Choice::Element(_, it) = choice { it.width() } else { 0 });
            let widest = chosen.fold(stated, u32::max);
            let scratch = if widest < 64 { 64 } else { (2 * widest).min(limits::INTEGER_BITS) };
            let (template, label) = (template.clone(), label(&values).into());
            let (choices, values, formats) = (choices.into(), values.into(), Arc::default());
            let instance = Instance { template, choices, scratch, values, label, formats };
            fuel.spend(instance.size(), instance.template.at)?;
            Ok(build(instance.typed(), None).map(|_| Instance { formats: instance.find_formats().into(), ..instance }))
        };
        ways.into_iter().map(candidate).collect()
    }

    fn typed(&self) -> Typed<'_> {
        Typed { template: &self.template, choices: &self.choices, scratch: self.scratch }
    }

    fn resolve(&self, ty: Ty) -> Type {
        self.typed().resolve(ty)
    }

    /// A measure of the work that building it takes.
    fn size(&self) -> usize {
        let mut size = self.template.body.statements().count();
        self.template.body.walk(&mut |expr| {
            let ty = self.resolve(expr.ty);
            size += 1 + ty.lane_count() / 4 + ty.width() as usize / 512;
        });
        size
    }

    fn operations(&self) -> impl Iterator<Item = (Action, Position)> {
        self.template.body.statements().map(|statement| (statement.action, statement.at))
    }

    fn find_formats(&self) -> Vec<Format> {
        let mut formats = Vec::new();
        for statement in self.template.body.statements() {
            let op = match statement.action {
                Action::Apply(op) => op,
                Action::Expand(node) if node.computes_floats() => Op::FAdd,
                Action::Expand(_) | Action::Alias | Action::Resize | Action::Part { .. } => continue,
            };
            let signature = op.signature();
            let only_moves = matches!(op, Op::VSelect | Op::FNeg | Op::FAbs | Op::CopySign | Op::IsFPClass)
                || signature.args.iter().chain(signature.results).any(|it| matches!(it.kind, Kind::Any | Kind::Lanes));
            if !only_moves {
                let types = statement.args.iter().map(|arg| arg.ty).chain([statement.ty]);
                formats.extend(types.filter_map(|ty| self.resolve(ty).format()));
            }
            // The lanes in memory have a narrower format.
            if matches!(op, Op::MaskedExtLoad | Op::MaskedTruncStore | Op::CompressTruncStore) && !formats.is_empty() {
                formats.extend([Format::Half, Format::Single]);
            }
        }
        self.template.body.walk(&mut |expr| match expr.kind {
            ExprKind::Call(Builtin::Denormals(_)) => formats.extend(self.resolve(expr.args[0].ty).format()),
            ExprKind::Mode(bit) if !formats.iter().any(|format| bit.concerns(*format)) => {
                formats.extend(Format::ALL.into_iter().find(|format| bit.concerns(*format)));
            }
            _ => {}
        });
        formats.sort();
        formats.dedup();
        formats
    }

    fn admits(&self, target: Option<&Target>, mode: FpMode) -> bool {
        decided(self.typed(), Some(Setting { target, mode }), &self.template.body.precondition, true) != Some(false)
    }

    fn admits_in_some_mode(&self, target: &Target) -> bool {
        target.modes_for(&self.formats).into_iter().any(|mode| self.admits(Some(target), mode))
    }

    fn lacking(&self, target: &Target) -> Option<(Action, Position)> {
        self.operations().find(|(action, _)| !target.owns(action.owner()))
    }

    pub(super) fn applies_somewhere(&self) -> bool {
        Target::ALL.iter().any(|target| self.lacking(target).is_none() && self.admits_in_some_mode(target))
    }

    /// Its variables and open types, such as `N=4, %x=i8`. Empty if the rule has none.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The name and value of each part of its label.
    pub fn values(&self) -> &[(String, String)] {
        &self.values
    }

    /// The name and type of each symbolic constant, and of each value that no statement defines.
    pub fn inputs(&self) -> impl Iterator<Item = (&str, Type)> {
        let inputs = self.template.inputs.iter().filter(|input| input.analysis.is_none());
        inputs.map(|input| (input.name.as_str(), self.resolve(input.ty)))
    }

    pub fn is_mask(&self, name: &str) -> bool {
        self.template.inputs.iter().any(|input| input.name == name && input.is_mask)
    }

    /// The inputs, then the values that the before side defines.
    pub fn types(&self) -> impl Iterator<Item = (&str, Type)> {
        let defined = self.template.body.before.iter().filter(|statement| !statement.name.is_empty());
        self.inputs().chain(defined.map(|statement| (statement.name.as_str(), self.resolve(statement.ty))))
    }

    /// For each named statement of the before side, the flags that it could have and has not.
    pub fn missing_flags(&self) -> impl Iterator<Item = (&str, Flags)> {
        self.template.body.before.iter().filter(|it| !it.name.is_empty()).map(|statement| {
            let is_float = |ty| self.resolve(ty).format().is_some();
            let has_floats = is_float(statement.ty) || statement.args.iter().any(|arg| is_float(arg.ty));
            let useless = Flags::OF_MACHINE_CODE | statement.flags | if has_floats { Flags::NONE } else { Flags::FAST };
            (statement.name.as_str(), statement.action.flags().without(useless))
        })
    }

    /// The integers that its statements hold.
    pub fn numbers(&self) -> Vec<i128> {
        let mut numbers = Vec::new();
        for arg in self.template.body.statements().flat_map(|statement| &statement.args) {
            arg.walk(&mut |expr| numbers.extend(expr.number()));
        }
        numbers
    }

    /// The formats whose floating-point mode can matter, for [`Target::modes_for`].
    pub fn formats(&self) -> &[Format] {
        &self.formats
    }

    /// Whether it has a meaning only on a target: it uses a target's operation, or asks for a target or a mode.
    pub fn needs_target(&self) -> bool {
        let mut asks = false;
        self.template.body.walk(&mut |expr| asks |= matches!(expr.kind, ExprKind::Target(_) | ExprKind::Mode(_)));
        asks || self.operations().any(|(action, _)| action.owner() != Owner::Any)
    }

    /// An error if it uses an operation that `target` lacks, although its conditions admit that target.
    pub fn check_operations(&self, target: &Target) -> Result<()> {
        match self.lacking(target).filter(|_| self.admits_in_some_mode(target)) {
            Some((op, at)) => Err(Error::invalid(at, format!("{} has no {}", target.name, op.name()))),
            None => Ok(()),
        }
    }

    /// `None` if its conditions exclude that target or mode, or the target lacks one of its operations.
    pub fn build(&self, target: Option<&Target>, mode: FpMode) -> Option<Rewrite> {
        let applies = self.admits(target, mode) && target.is_none_or(|target| self.lacking(target).is_none());
        let build = || build(self.typed(), Some(Setting { target, mode })).expect("reading built the whole instance");
        applies.then(build)
    }
}

/// What a label calls the type that `choice` is about: the first input, else value, else expression that has it.
fn subject(template: &Template, choice: Choice) -> String {
    let has_it = |ty: Ty| match ty {
        Ty::Lanes(var) | Ty::Pair(var, _) => template.variables.concerns(choice, var),
        Ty::Void => false,
    };
    let inputs = template.inputs.iter().map(|input| (&input.name, input.ty));
    let mut named = inputs.chain(template.body.statements().map(|statement| (&statement.name, statement.ty)));
    let mut subject = named.find(|(_, ty)| has_it(*ty)).map(|(name, _)| name.clone());
    template.body.walk(&mut |expr| {
        if subject.is_none() && has_it(expr.ty) {
            subject = Some(format!("{}:{}", expr.at.line, expr.at.column));
        }
    });
    subject.unwrap_or_else(|| "type".into())
}

fn label(values: &[(String, String)]) -> String {
    values.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(", ")
}

/// Says which instances these are: the values of each variable, and the combinations that are missing. Where many
/// are missing they are counted; the [labels](Instance::label) then say the rest.
pub fn coverage<'a>(instances: impl IntoIterator<Item = &'a Instance>) -> String {
    const MOST_NAMED: usize = 4;
    let instances: Vec<_> = instances.into_iter().collect();
    let mut columns: Vec<(&str, Vec<&str>)> = Vec::new();
    for (name, value) in instances.iter().flat_map(|instance| &*instance.values) {
        match columns.iter_mut().find(|(known, _)| known == name) {
            Some((_, values)) if values.contains(&value.as_str()) => {}
            Some((_, values)) => values.push(value),
            None => columns.push((name, vec![value])),
        }
    }
    if columns.is_empty() {
        return "the types as written".into();
    }
    let sets: Vec<_> = columns.iter().map(|(name, values)| format!("{name} in {{{}}}", values.join(", "))).collect();
    let (sets, count) = (sets.join(", "), instances.len());
    let all = columns.iter().fold(1usize, |all, (_, values)| all.saturating_mul(values.len()));
    let is_grid = instances.iter().all(|instance| instance.values.len() == columns.len());
    if !is_grid || all > count + MOST_NAMED {
        return format!("{sets}: {count} of the {all} combinations");
    }
    let combination = |mut index: usize| {
        let pick = |(name, values): &(&str, Vec<&str>)| {
            let value = values[index % values.len()];
            index /= values.len();
            (name.to_string(), value.to_string())
        };
        label(&columns.iter().map(pick).collect::<Vec<_>>())
    };
    let present: rustc_hash::FxHashSet<_> = instances.iter().map(|instance| instance.label()).collect();
    let missing: Vec<_> = (0..all).map(combination).filter(|label| !present.contains(label.as_str())).collect();
    if missing.is_empty() { sets } else { format!("{sets}, except {}", missing.join(" and ")) }
}
