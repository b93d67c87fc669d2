//! Resolves the names of a rule and infers its types from the operations' signatures.

use super::builtin::{Analysis, Builtin, Gives};
use super::syntax::{Action, Body, Element, Expr, ExprKind, Stated, Statement};
use super::unify::{Kinds, ShapeClass, Ty, Usage, Var, Variables};
use crate::signature::{Kind, Shape, Slot};
use crate::{Error, Op, Position, Result, Scalar};
use rustc_hash::{FxHashMap, FxHashSet};

/// A rule with its `For:` values, and types that may still be open.
#[derive(Debug)]
pub(super) struct Template {
    pub name: String,
    pub at: Position,
    pub body: Body,
    pub variables: Variables,
    pub inputs: Vec<Input>,
}

#[derive(Debug)]
pub(super) struct Input {
    /// As the rule writes it; for an analysis, the name of the value analysed.
    pub name: String,
    pub ty: Ty,
    pub is_mask: bool,
    pub analysis: Option<Analysis>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Before,
    Precondition,
    After,
}

#[derive(Default)]
struct Inference {
    variables: Variables,
    inputs: Vec<Input>,
    part: Part,
    values: FxHashMap<String, Ty>,
    /// The values that statements of the before side define, and those of the after side.
    defined: [FxHashSet<String>; 2],
    /// Values of the before side that depend on memory that it has written.
    stale: FxHashSet<String>,
    masks: FxHashSet<String>,
    named_types: FxHashMap<String, usize>,
    /// The type of the last result of an `unmerge_values`.
    last_part: Option<Ty>,
    conflict: Option<Error>,
}

/// The outer error is a fault of the rule. The inner one says that these `For:` values have no typing.
pub(super) fn infer(name: &str, at: Position, mut body: Body) -> Result<Result<Template>> {
    let mut this = Inference::default();
    let mut has_stored = false;
    for statement in &mut body.before {
        this.statement(statement)?;
        let op = if let Action::Apply(op) = statement.action { op } else { Op::Copy };
        let uses_stale = statement.uses().any(|name| this.stale.contains(name));
        if uses_stale || has_stored && op.reads_memory() {
            this.stale.insert(statement.name.clone());
        }
        has_stored |= op.writes_memory();
    }
    this.part = Part::Precondition;
    this.condition(&mut body.precondition)?;
    this.part = Part::After;
    body.after.iter_mut().try_for_each(|statement| this.statement(statement))?;
    if let Some(root) = body.before.last().filter(|root| root.ty != Ty::Void && !this.defined[1].contains(&root.name)) {
        return Err(Error::invalid(root.at, format!("the after side must define {}", root.name)));
    }
    let Inference { variables, mut inputs, masks, conflict, .. } = this;
    inputs.iter_mut().for_each(|input| input.is_mask = masks.contains(&input.name));
    Ok(conflict.map_or(Ok(Template { name: name.into(), at, body, variables, inputs }), Err))
}

fn lanes(ty: Ty, at: Position) -> Result<Var> {
    if let Ty::Lanes(var) = ty { Ok(var) } else { Err(Error::unsupported(at, "a pair as this operand")) }
}

impl Inference {
    fn var(&mut self, kinds: Kinds, usage: Usage, shape: ShapeClass) -> Var {
        Var { element: self.variables.element(kinds, usage), shape: self.variables.shape(shape) }
    }

    fn open(&mut self, kinds: Kinds) -> Var {
        self.var(kinds, Usage::Scratch, ShapeClass::Open)
    }

    fn shaped(&mut self, element: usize, lanes: Option<u32>) -> Var {
        Var { element, shape: self.variables.shape(ShapeClass::Fixed(lanes)) }
    }

    fn truth(&mut self) -> Var {
        let element = self.variables.fixed_element(Scalar::BOOL);
        self.shaped(element, None)
    }

    fn unify(&mut self, found: Ty, wanted: Ty, at: Position) {
        let mut join = |a: Var, b: Var| {
            self.variables.join_shapes(a.shape, b.shape) && self.variables.join_elements(a.element, b.element)
        };
        let agree = match (found, wanted) {
            (Ty::Lanes(a), Ty::Lanes(b)) => join(a, b),
            (Ty::Pair(a, c), Ty::Pair(b, d)) => join(a, b) && join(c, d),
            _ => found == wanted,
        };
        if !agree && self.conflict.is_none() {
            let (found, wanted) = (self.variables.describe(found), self.variables.describe(wanted));
            self.conflict = Some(Error::invalid(at, format!("this is {found}, where {wanted} is needed")));
        }
    }

    fn stated(&mut self, stated: &Stated) -> Ty {
        match stated {
            Stated::Lanes(count, element) => {
                let element = match element {
                    Element::Known(scalar) => self.variables.fixed_element(*scalar),
                    Element::Named(name) => {
                        let fresh = || self.variables.element(Kinds::ANY, Usage::Operand);
                        *self.named_types.entry(name.clone()).or_insert_with(fresh)
                    }
                };
                Ty::Lanes(self.shaped(element, *count))
            }
            Stated::Pair(members) => match members.each_ref().map(|member| self.stated(member)) {
                [Ty::Lanes(first), Ty::Lanes(second)] => Ty::Pair(first, second),
                _ => Ty::Void,
            },
        }
    }

    fn statement(&mut self, statement: &mut Statement) -> Result<()> {
        let at = statement.at;
        for (index, arg) in statement.args.iter_mut().enumerate() {
            // Alive2 lets any integer type stand before a select's condition and a switch of ctlz or cttz.
            let is_switch = matches!((statement.action, index), (Action::Apply(Op::Select), 0))
                || matches!((statement.action, index), (Action::Apply(Op::Ctlz | Op::Cttz), 1));
            if let (true, Some(Stated::Lanes(None, Element::Known(scalar @ Scalar::Int(_))))) =
                (is_switch, &mut arg.stated)
            {
                *scalar = Scalar::BOOL;
            }
            self.operand(arg)?;
        }
        let replaced = self.values.get(&statement.name).copied();
        statement.ty = match statement.action {
            Action::Alias => {
                let value = &mut statement.args[0];
                if let (ExprKind::Undef | ExprKind::Poison, Some(pair @ Ty::Pair(..))) = (&value.kind, replaced) {
                    value.ty = pair;
                }
                if let Ty::Lanes(_) = value.ty {
                    let any = self.var(Kinds::ANY, Usage::Operand, ShapeClass::Open);
                    self.unify(value.ty, Ty::Lanes(any), at);
                }
                value.ty
            }
            Action::Apply(Op::ExtractValue) => match statement.args[0].ty {
                Ty::Pair(first, second) => Ty::Lanes(if statement.member == 0 { first } else { second }),
                _ => return Err(Error::invalid(statement.args[0].at, "extractvalue takes a pair")),
            },
            Action::Apply(Op::InsertValue) => match statement.args[0].ty {
                pair @ Ty::Pair(first, second) => {
                    let member = Ty::Lanes(if statement.member == 0 { first } else { second });
                    self.unify(statement.args[1].ty, member, statement.args[1].at);
                    pair
                }
                _ => return Err(Error::invalid(statement.args[0].at, "insertvalue takes a pair")),
            },
            Action::Part { index: 1.., .. } => self.last_part.expect("the parts stand together"),
            action @ Action::Part { .. } => {
                let part = self.instruction(action, &statement.args)?;
                *self.last_part.insert(part)
            }
            action => self.instruction(action, &statement.args)?,
        };
        if let Some(stated) = &statement.stated {
            let stated = self.stated(stated);
            self.unify(statement.ty, stated, at);
        }
        statement.pointee_ty = statement.pointee.as_ref().map_or(Ty::Void, |pointee| self.stated(pointee));
        if statement.name.is_empty() {
            return Ok(());
        }
        let (name, side) = (&statement.name, usize::from(self.part == Part::After));
        if replaced.is_some() && !self.defined[0].contains(name) && !self.defined[side].contains(name) {
            return Err(Error::invalid(at, format!("{name} is an input, which cannot be defined")));
        }
        if !self.defined[side].insert(name.clone()) {
            return Err(Error::invalid(at, format!("{name} is defined twice")));
        }
        self.stale.remove(name);
        replaced.into_iter().for_each(|replaced| self.unify(statement.ty, replaced, at));
        self.values.insert(name.clone(), statement.ty);
        Ok(())
    }

    fn instruction(&mut self, action: Action, args: &[Expr]) -> Result<Ty> {
        let (op, slots) = match action {
            Action::Apply(op) => (op, op.signature().slots(args.len())),
            Action::Expand(node) => (Op::Copy, node.slots(args.len())),
            Action::Alias | Action::Resize | Action::Part { .. } => (Op::Copy, Some(action.slots().0.to_vec())),
        };
        let mut slots = slots.unwrap_or_default();
        // The indices of an address have no slots, and a shape each.
        let has_slots = slots.len();
        slots.resize(args.len(), Slot { kind: Kind::Int, element: 9, shape: Shape::Scalar, immediate: false });
        let (mut elements, mut shapes) = (FxHashMap::default(), Vec::<(Shape, usize)>::new());
        let mut var = |this: &mut Self, slot: &Slot, usage: Usage| {
            let element = *elements.entry(slot.element).or_insert_with(|| match slot.kind {
                Kind::Exactly(scalar) => this.variables.fixed_element(scalar),
                kind => this.variables.element(Kinds::of(kind), usage),
            });
            let tied = shapes.iter().find(|(shape, _)| *shape == slot.shape).map(|(_, id)| *id);
            let shape = tied.unwrap_or_else(|| {
                let id = this.variables.shape(match slot.shape {
                    Shape::Scalar => ShapeClass::Fixed(None),
                    Shape::Vector(_) if op == Op::BuildVector => ShapeClass::Fixed(Some(args.len() as u32)),
                    Shape::Vector(_) => ShapeClass::Vector,
                    Shape::ScalarOrVector(_) => ShapeClass::Open,
                });
                shapes.push((slot.shape, id));
                id
            });
            Var { element, shape }
        };
        for (index, (arg, slot)) in args.iter().zip(&slots).enumerate() {
            let wanted = match (op, index) {
                _ if index >= has_slots => self.var(Kinds::INT, Usage::AddressIndex, ShapeClass::Open),
                (Op::ExtractElement, 1) | (Op::InsertElement, 2) => var(self, slot, Usage::LaneIndex),
                _ => var(self, slot, Usage::Operand),
            };
            self.unify(Ty::Lanes(lanes(arg.ty, arg.at)?), Ty::Lanes(wanted), arg.at);
            if let (Op::ShuffleVector | Op::VectorShuffle, 2, ExprKind::Constant(name), Part::Before) =
                (op, index, &arg.kind, self.part)
            {
                self.masks.insert(name.clone());
            }
        }
        let results: Vec<Var> = action.slots().1.iter().map(|slot| var(self, slot, Usage::Operand)).collect();
        Ok(match results[..] {
            [only] => Ty::Lanes(only),
            [first, second] => Ty::Pair(first, second),
            _ => Ty::Void,
        })
    }

    /// An operand of a statement: a value, or something that is known at compile time.
    fn operand(&mut self, expr: &mut Expr) -> Result<()> {
        self.expr(expr, true)?;
        expr.pieces().iter().try_for_each(|piece| match &piece.kind {
            ExprKind::Value(name) if self.part == Part::After && self.stale.contains(name) => Err(Error::invalid(
                piece.at,
                format!("{name} follows a store, so the after side must compute it again"),
            )),
            ExprKind::Value(_) => Ok(()),
            _ => constant(piece, "an expression in a statement"),
        })
    }

    fn condition(&mut self, expr: &mut Expr) -> Result<()> {
        self.expr(expr, false)?;
        let truth = self.truth();
        self.unify(expr.ty, Ty::Lanes(truth), expr.at);
        Ok(())
    }

    /// An operand of an operator or function, which gets the type `wanted`.
    fn term(&mut self, expr: &mut Expr, wanted: Var, may_be_undef: bool) -> Result<()> {
        self.expr(expr, may_be_undef)?;
        self.unify(expr.ty, Ty::Lanes(wanted), expr.at);
        if expr.is_condition() { constant(expr, "a condition that is used as a number") } else { Ok(()) }
    }

    fn name(&mut self, expr: &Expr, name: &str, usage: Usage) -> Result<Ty> {
        if let Some(known) = self.values.get(name) {
            return Ok(*known);
        }
        if self.part != Part::Before {
            return Err(Error::invalid(expr.at, format!("{name} does not occur on the before side")));
        }
        let ty = match &expr.stated {
            Some(pair @ Stated::Pair(_)) => self.stated(pair),
            _ => Ty::Lanes(self.var(Kinds::ANY, usage, ShapeClass::Open)),
        };
        self.inputs.push(Input { name: name.into(), ty, is_mask: false, analysis: None });
        self.values.insert(name.into(), ty);
        Ok(ty)
    }

    fn expr(&mut self, expr: &mut Expr, may_be_undef: bool) -> Result<()> {
        expr.ty = match &expr.kind {
            ExprKind::Value(name) => self.name(expr, name, Usage::Operand)?,
            ExprKind::Constant(name) => self.name(expr, name, Usage::Constant)?,
            ExprKind::Undef | ExprKind::Poison if !may_be_undef => {
                return Err(Error::invalid(expr.at, "undef and poison can only be an operand or a lane of one"));
            }
            _ => match (&expr.kind, &expr.stated) {
                (ExprKind::Undef | ExprKind::Poison, Some(pair @ Stated::Pair(_))) => self.stated(pair),
                _ => Ty::Lanes(self.compound(expr, may_be_undef)?),
            },
        };
        expr.varies = match expr.kind {
            ExprKind::Value(_) | ExprKind::Call(Builtin::OneUse) => true,
            ExprKind::Call(builtin) if builtin.is_static() => false,
            _ => expr.args.iter().any(|arg| arg.varies),
        };
        if let Some(stated) = &expr.stated {
            let stated = self.stated(stated);
            self.unify(expr.ty, stated, expr.at);
        }
        Ok(())
    }

    fn compound(&mut self, expr: &mut Expr, may_be_undef: bool) -> Result<Var> {
        use ExprKind::*;
        let kinds = match &expr.kind {
            Literal(text) if text.starts_with("0xH") || text.starts_with("0xR") => Kinds::FLOAT,
            Literal(text) if text.starts_with("0x") => Kinds::NUMBER,
            Literal(text) if text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()) => Kinds::INT,
            Literal(_) => Kinds::FLOAT,
            Binary(Op::Add | Op::Sub | Op::Mul | Op::SDiv) => Kinds::ARITHMETIC,
            Number(_) | Bool(_) | Complement | Binary(_) => Kinds::INT,
            Compare(name) if name.starts_with('u') => Kinds::INT,
            Negate | Compare(_) => Kinds::NUMBER,
            Call(builtin) => builtin.row().takes,
            _ => Kinds::ANY,
        };
        let common = self.open(kinds);
        match (&expr.kind, &mut expr.args[..]) {
            (Bool(_), _) => Ok(Var { shape: common.shape, ..self.truth() }),
            (Not | All | Any | Target(_) | Mode(_), args) => {
                args.iter_mut().try_for_each(|arg| self.condition(arg)).map(|()| self.truth())
            }
            (Vector, args) => {
                let lane = self.shaped(common.element, None);
                args.iter_mut().try_for_each(|arg| self.term(arg, lane, may_be_undef))?;
                Ok(self.shaped(common.element, Some(args.len() as u32)))
            }
            (Lane, [vector, index]) => {
                let whole = Var { shape: self.variables.shape(ShapeClass::Vector), ..common };
                let position = self.var(Kinds::INT, Usage::LaneIndex, ShapeClass::Fixed(None));
                self.term(vector, whole, false)?;
                self.term(index, position, false)?;
                constant(index, "a lane index").map(|()| self.shaped(common.element, None))
            }
            (Choose, [condition, arms @ ..]) => {
                self.condition(condition)?;
                constant(condition, "the condition of `?`")?;
                arms.iter_mut().try_for_each(|arm| self.term(arm, common, false)).map(|()| common)
            }
            (kind, args) => {
                args.iter_mut().try_for_each(|arg| self.term(arg, common, false))?;
                match kind {
                    // Dividing poison may be undefined behaviour, which would take such inputs out of the proof.
                    Binary(Op::UDiv | Op::URem) => constant(&args[1], "a divisor").map(|()| common),
                    Binary(Op::SDiv | Op::SRem) => {
                        args.iter().try_for_each(|arg| constant(arg, "a signed division")).map(|()| common)
                    }
                    Compare(_) => Ok(self.truth()),
                    Call(builtin) => self.call(*builtin, args, common, expr.at),
                    _ => Ok(common),
                }
            }
        }
    }

    fn call(&mut self, builtin: Builtin, args: &[Expr], common: Var, at: Position) -> Result<Var> {
        match (builtin, args.first().map(|arg| &arg.kind)) {
            (Builtin::Analysis(analysis), Some(ExprKind::Value(name))) if self.part == Part::Precondition => {
                let is_new = !self.inputs.iter().any(|input| input.name == *name && input.analysis == Some(analysis));
                let input = Input { name: name.clone(), ty: args[0].ty, is_mask: false, analysis: Some(analysis) };
                self.inputs.extend(is_new.then_some(input));
            }
            (Builtin::Analysis(_), _) if args[0].varies => {
                return Err(Error::unsupported(at, "this analysis outside `Pre:`, or on an expression"));
            }
            (Builtin::ShiftedMask, _) => constant(&args[0], "the argument of isShiftedMask")?,
            (Builtin::OneUse, kind) if !matches!(kind, Some(ExprKind::Value(_))) => {
                return Err(Error::invalid(at, "hasOneUse takes a value"));
            }
            _ => {}
        }
        Ok(match builtin.row().gives {
            Gives::Same => common,
            Gives::Truth => self.truth(),
            Gives::Number => self.open(Kinds::INT),
            Gives::Integer => {
                let usage = if builtin == Builtin::Cast(Op::Trunc) { Usage::Constant } else { Usage::Scratch };
                Var { element: self.variables.element(Kinds::INT, usage), ..common }
            }
            Gives::Vector => {
                let lane = self.shaped(common.element, None);
                self.unify(Ty::Lanes(common), Ty::Lanes(lane), at);
                Var { shape: self.variables.shape(ShapeClass::Vector), ..common }
            }
        })
    }
}

fn constant(expr: &Expr, what: &str) -> Result<()> {
    if expr.varies { Err(Error::invalid(expr.at, format!("{what} cannot depend on a run-time value"))) } else { Ok(()) }
}
