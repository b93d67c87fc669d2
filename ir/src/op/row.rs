//! A target's operation, as far as its name and types go. [`row`](crate::row) has the tables, and what each computes.

use super::columns::{Columns, Effect, Freedom, Lanes, Order, Owner, Refinement, Spelling};
use crate::signature::{Kind, Shape, Signature, Slot};
use crate::{Flags, Isa, Type};
use std::ops::RangeInclusive;
use std::sync::OnceLock;

pub struct Row {
    pub name: String,
    pub owner: Owner,
    pub forms: Vec<Form>,
    /// Whether a lane may be undef though no operand is.
    pub(crate) makes_undef: bool,
    /// The table that has its meaning, and its place there.
    pub(crate) place: (Isa, usize),
    columns: OnceLock<Columns>,
}

#[derive(Debug)]
pub struct Form {
    /// What follows `llvm.` in its name. Empty if LLVM has no intrinsic for it.
    pub intrinsic: String,
    pub args: Vec<Type>,
    /// For each operand that must be a literal, its values. Empty for the others.
    pub literals: Vec<Vec<RangeInclusive<u64>>>,
    pub result: Type,
    /// The tests cannot count on anything that runs it.
    pub is_unchecked: bool,
    /// The generation of a GPU from which on every processor has it.
    pub first_generation: Option<u32>,
}

impl Row {
    pub(crate) fn new(name: String, owner: Owner, place: (Isa, usize)) -> Row {
        Row { name, owner, forms: Vec::new(), makes_undef: false, place, columns: OnceLock::new() }
    }

    pub(super) fn columns(&'static self) -> &'static Columns {
        self.columns.get_or_init(|| Columns {
            name: &self.name,
            spelling: Spelling::ByTypes,
            signature: Box::leak(Box::new(signature(&self.forms))),
            flags: if self.takes_fast_math() { Flags::FAST } else { Flags::NONE },
            lanes: Lanes::Across,
            effect: Effect::Pure,
            order: Order::Ordered,
            refinement: Refinement::Keeps,
            freedom: Freedom::Chooses,
            owner: self.owner,
        })
    }

    /// Whether LLVM puts fast-math flags on it, and one lane is all that they speak of.
    pub(crate) fn takes_fast_math(&self) -> bool {
        let is_lane = |ty: &Type| ty.shape().is_none();
        let fits = |form: &Form| form.args.len() <= 3 && form.args.iter().all(is_lane) && is_lane(&form.result);
        self.forms.iter().all(|form| fits(form) && form.result.format().is_some())
    }
}

impl PartialEq for Row {
    fn eq(&self, other: &Row) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Row {}

impl std::hash::Hash for Row {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl std::fmt::Debug for Row {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}

impl Form {
    /// The types of the operands, then of the result or its members.
    fn places(&self) -> Vec<&Type> {
        let results =
            if let Type::Struct { fields, .. } = &self.result { fields } else { std::slice::from_ref(&self.result) };
        self.args.iter().chain(results).collect()
    }
}

/// The slots that say what all of `forms` have in common.
fn signature(forms: &[Form]) -> Signature {
    let places: Vec<Vec<&Type>> = forms.iter().map(Form::places).collect();
    let slot = |at: usize| {
        let all = |holds: &dyn Fn(&Type) -> bool| places.iter().all(|types| holds(types[at]));
        let leader = |same: &dyn Fn(&Type, &Type) -> bool| {
            (0..at).find(|other| places.iter().all(|types| same(types[*other], types[at]))).unwrap_or(at) as u8
        };
        let kind = match places[0][at].element() {
            Some(lane) if all(&|ty| ty.element() == Some(lane)) => Kind::Exactly(lane),
            _ if all(&|ty| ty.format().is_none()) => Kind::Int,
            _ if all(&|ty| ty.format().is_some()) => Kind::Float,
            _ => Kind::Number,
        };
        let shape = match leader(&|a, b| a.shape() == b.shape()) {
            _ if all(&|ty| ty.shape().is_none()) => Shape::Scalar,
            tie if all(&|ty| ty.shape().is_some()) => Shape::Vector(tie),
            tie => Shape::ScalarOrVector(tie),
        };
        let immediate = forms.iter().all(|form| form.literals.get(at).is_some_and(|values| !values.is_empty()));
        Slot { kind, element: leader(&|a, b| a.element() == b.element()), shape, immediate }
    };
    let (args, results) = Vec::leak((0..places[0].len()).map(slot).collect()).split_at(forms[0].args.len());
    Signature::of_slots(args, results)
}
