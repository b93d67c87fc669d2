//! Turns an instance of a rule into its two functions.

mod condition;
mod expansion;
mod float;
mod value;

use super::builtin::Analysis;
use super::syntax::{Action, Expr, ExprKind, Statement};
use super::typed::Typed;
use super::unify::Ty;
use super::{Rewrite, Role};
use crate::{
    Constant, Error, FpMode, Function, Inst, Lane, Op, Operand, Output, Position, Predicate, Result, Target, Type,
};
pub(super) use condition::decided;
use rustc_hash::{FxHashMap, FxHashSet};

/// What a rule's conditions may ask about.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub target: Option<&'a Target>,
    pub mode: FpMode,
}

/// Builds one side.
pub(super) struct Builder<'a> {
    pub typed: Typed<'a>,
    /// `None` leaves every condition open, so that all of the rule is built and its types are checked.
    pub setting: Option<Setting<'a>>,
    pub function: Function,
    pub values: FxHashMap<&'a str, Operand>,
    /// The instructions that stand in the rule as such.
    pub written: FxHashSet<usize>,
    /// Of what is being built.
    pub at: Position,
}

pub(super) fn build<'a>(typed: Typed<'a>, setting: Option<Setting<'a>>) -> Result<Rewrite> {
    let (template, body) = (typed.template, &typed.template.body);
    let mut before = Builder::new(typed, setting);
    let mut after = Builder::new(typed, setting);

    // For each statement, its operand and the instructions that it made.
    let mut made = Vec::new();
    for statement in &body.before {
        let start = before.function.body.len();
        made.push((before.statement(statement)?, start..before.function.body.len()));
    }
    let (mut conditions, mut one_use) = (Vec::new(), Vec::new());
    let mut roles = Vec::new();
    for (index, input) in template.inputs.iter().enumerate() {
        let subject = before.values[input.name.as_str()].clone();
        if let Some(analysis) = input.analysis {
            conditions.extend(before.answers(analysis, Operand::Param(index), subject.clone())?);
        }
        roles.push(match input.analysis {
            Some(Analysis::Zeros) => Role::KnownZeros(subject),
            Some(Analysis::Ones) => Role::KnownOnes(subject),
            Some(Analysis::SignBits) => Role::SignBits(subject),
            None if input.name.starts_with('%') => Role::Value,
            None if input.is_mask => Role::Mask,
            None => Role::Constant,
        });
    }
    before.conjuncts(&body.precondition, &mut conditions, &mut one_use)?;
    for condition in &conditions {
        before.emit(Op::Assume, Type::Void, vec![condition.clone()])?;
    }

    let mut kept = Vec::new();
    let needed = needed_from_before(&body.before, &body.after);
    for (statement, (_, range)) in body.before.iter().zip(&made).filter(|(it, _)| needed.contains(it.name.as_str())) {
        after.statement(statement)?;
        kept.extend(range.clone().map(|index| before.written.contains(&index).then_some(index)));
    }
    body.after.iter().try_for_each(|statement| after.statement(statement).map(drop))?;
    kept.resize(after.function.body.len(), None);

    let redefined: FxHashSet<&str> = body.after.iter().map(|statement| statement.name.as_str()).collect();
    // Nothing sees a value whose only use is replaced as well.
    let replaced = || body.before.iter().filter(|it| it.name.is_empty() || redefined.contains(it.name.as_str()));
    let instructions = replaced().filter(|statement| statement.action != Action::Alias);
    let unseen: FxHashSet<&str> =
        instructions.flat_map(Statement::uses).filter(|name| one_use.contains(&before.values[name])).collect();
    for name in replaced().rev().map(|it| it.name.as_str()).filter(|name| !name.is_empty() && !unseen.contains(name)) {
        for side in [&mut before, &mut after] {
            side.function.results.push(Output { name: name[1..].into(), value: side.values[name].clone() });
        }
    }
    before.function.return_line = body.before.last().map_or(0, |root| root.at.line);
    after.function.return_line = body.after.last().map_or(0, |last| last.at.line);
    let pattern = (0..before.function.body.len()).map(|index| before.written.contains(&index)).collect();
    let (root, _) = made.pop().expect("the before side has a statement");
    Ok(Rewrite { before: before.function, after: after.function, roles, root, pattern, conditions, one_use, kept })
}

/// The names whose definition on the before side the after side relies on.
fn needed_from_before<'a>(before: &'a [Statement], after: &'a [Statement]) -> FxHashSet<&'a str> {
    let mut needed = FxHashSet::default();
    for statement in after.iter().rev() {
        needed.remove(statement.name.as_str());
        needed.extend(statement.uses());
    }
    for statement in before.iter().rev() {
        if needed.contains(statement.name.as_str()) {
            needed.extend(statement.uses());
        }
    }
    needed
}

impl<'a> Builder<'a> {
    pub fn new(typed: Typed<'a>, setting: Option<Setting<'a>>) -> Self {
        let template = typed.template;
        let mode = setting.map(|setting| setting.mode).unwrap_or_default();
        let function = Function { at: template.at, mode, ..Function::new(&template.name) };
        let (values, written) = Default::default();
        let mut this = Builder { typed, setting, function, values, written, at: template.at };
        for (index, input) in template.inputs.iter().enumerate() {
            let name = input.name.trim_start_matches('%');
            let name = match input.analysis {
                Some(Analysis::Zeros) => format!("{name}.known_zeros"),
                Some(Analysis::Ones) => format!("{name}.known_ones"),
                Some(Analysis::SignBits) => format!("{name}.sign_bits"),
                None => name.into(),
            };
            let param = this.function.add_param(name, typed.resolve(input.ty));
            this.function.params[index].attrs.noundef = input.analysis.is_some() || !input.name.starts_with('%');
            if input.analysis.is_none() {
                this.values.insert(&input.name, param);
            }
        }
        this
    }

    pub fn type_of(&self, operand: &Operand) -> Type {
        self.function.type_of(operand).clone()
    }

    pub fn push(&mut self, inst: Inst) -> Result<Operand> {
        self.function.check(&inst).map_err(|message| Error::invalid(self.at, message))?;
        self.function.body.push(Inst { line: self.at.line, ..inst });
        Ok(Operand::Inst(self.function.body.len() - 1))
    }

    pub fn emit(&mut self, op: Op, ty: Type, args: Vec<Operand>) -> Result<Operand> {
        self.push(Inst::new(op, ty, args))
    }

    fn statement(&mut self, statement: &'a Statement) -> Result<Operand> {
        let mut args = statement.args.iter().map(|arg| self.operand(arg)).collect::<Result<Vec<_>>>()?;
        let ty = self.typed.resolve(statement.ty);
        self.at = statement.at;
        let op = match statement.action {
            Action::Apply(op) => Some(op),
            Action::Resize => resizing(&self.type_of(&args[0]), &ty),
            Action::Alias => None,
            Action::Expand(node) => {
                args = vec![self.node(node, statement, args, &ty)?];
                None
            }
            Action::Part { index, count } => {
                args = vec![self.part(statement, args.remove(0), [index, count], &ty)?];
                None
            }
        };
        let value = match op {
            Some(op) => {
                if let (Op::ShuffleVector | Op::VectorShuffle, [source, _, Operand::Const(mask)]) = (op, &mut args[..])
                {
                    *mask = plain_mask(mask, self.function.type_of(source).lane_count());
                }
                let inst = self.instruction(statement, Inst::new(op, ty, args))?;
                self.written.insert(self.function.body.len());
                self.push(inst)?
            }
            None => args.remove(0),
        };
        self.values.insert(&statement.name, value.clone());
        Ok(value)
    }

    fn instruction(&self, statement: &Statement, mut inst: Inst) -> Result<Inst> {
        inst.name = statement.name.trim_start_matches('%').into();
        (inst.flags, inst.align) = (statement.flags, statement.align);
        if statement.pointee_ty != Ty::Void {
            inst.pointee = self.typed.resolve(statement.pointee_ty);
        }
        if matches!(inst.op, Op::ExtractValue | Op::InsertValue) {
            inst.path = vec![statement.member];
        }
        if inst.op.has_predicate() {
            inst.predicate = self.predicate(statement, &inst.args[0])?;
        }
        Ok(inst)
    }

    pub fn predicate(&self, statement: &Statement, compared: &Operand) -> Result<Predicate> {
        let (ty, name) = (self.function.type_of(compared), &statement.predicate);
        let misfit = || Error::invalid(statement.at, format!("`{name}` does not compare {ty}"));
        super::names::predicate(name, ty.format().is_some()).ok_or_else(misfit)
    }

    fn operand(&mut self, expr: &Expr) -> Result<Operand> {
        let operand = self.value(expr)?;
        // `<C, undef>` binds C, as a statement would.
        let lists_lanes =
            expr.kind == ExprKind::Vector && (expr.varies || expr.args.iter().all(|lane| lane.args.is_empty()));
        if let (true, Operand::Inst(index)) = (lists_lanes, &operand) {
            self.written.insert(*index);
        }
        Ok(operand)
    }
}

/// The operation that takes integers from one width to the other, if the two differ.
pub(super) fn resizing(from: &Type, to: &Type) -> Option<Op> {
    match from.width().cmp(&to.width()) {
        std::cmp::Ordering::Less => Some(Op::ZExt),
        std::cmp::Ordering::Equal => None,
        std::cmp::Ordering::Greater => Some(Op::Trunc),
    }
}

/// A literal mask as LLVM IR has it: poison for every entry that picks none of two vectors of `source_lanes`.
pub fn plain_mask(mask: &Constant, source_lanes: usize) -> Constant {
    let is_specified = |lane: &Lane| lane.bits().is_some_and(|index| index.saturated() < 2 * source_lanes as u64);
    let lanes = mask.lanes.iter().map(|lane| if is_specified(lane) { lane.clone() } else { Lane::Poison });
    Constant::new(mask.ty.clone(), lanes)
}
