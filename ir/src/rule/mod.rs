//! Rules, in Alive's language and its extensions for vectors and targets (`docs/rules.md`).
//!
//! A [`Rule`] stands for a finite list of [`Instance`]s, one for each choice of its `For:` values and open types. On
//! a target and in a mode an instance is a [`Rewrite`]: two ordinary functions, of which the first assumes the
//! precondition.

mod amend;
mod build;
mod builtin;
mod file;
mod fold;
mod infer;
mod instance;
mod lexer;
mod names;
mod parser;
mod syntax;
mod typed;
mod unify;
mod variables;

pub use amend::Amendment;
pub use build::plain_mask;
pub use file::read;
pub use fold::{Constants, fold};
pub use instance::{Instance, coverage};
pub use names::{Signature, operations, signature};

use crate::{Error, Function, Operand, Position, Result, limits};
use std::cell::Cell;
use std::fmt;
use std::ops::Range;

/// One rule of a file. Trouble in it leaves the others readable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuleDefinition {
    /// What follows `Name:`, or else `rule` and its number in the file.
    pub name: String,
    pub at: Position,
    /// The bytes of the file that define it.
    pub span: Range<usize>,
    pub rule: Result<Rule>,
}

impl RuleDefinition {
    /// One that is translated from another language, so that no bytes of a rule file define it.
    pub fn translated(name: String, at: Position, rule: Result<Rule>) -> RuleDefinition {
        RuleDefinition { name, at, span: 0..0, rule }
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    name: String,
    at: Position,
    forms: Vec<Form>,
    instances: Vec<Instance>,
}

/// One text of a rule. A rule of a file has one; a translated rule may need several.
#[derive(Clone, Debug)]
pub struct Form {
    /// What tells it from the others: names and values, which start the labels of its instances.
    pub values: Vec<(String, String)>,
    /// With no `Name:`.
    pub text: String,
}

impl Rule {
    pub fn forms(&self) -> &[Form] {
        &self.forms
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Never empty. Combinations that have no typing, or that numbers in the precondition exclude, are left out.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// The [`coverage`] of all its instances.
    pub fn coverage(&self) -> String {
        coverage(&self.instances)
    }
}

/// The rule without comments and in a regular layout. Reading that gives the same rule.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.forms.iter().try_for_each(|form| write!(f, "Name: {}\n{}", self.name, form.text))
    }
}

/// An instance on one target and in one mode.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rewrite {
    /// The results are the root, unless that has no value, and then the other values that `after` defines again
    /// and that may have other uses.
    pub before: Function,
    pub after: Function,
    /// Of each parameter. Both sides have the same parameters.
    pub roles: Vec<Role>,
    /// The last statement of `before`.
    pub root: Operand,
    /// For each instruction of `before`: true if a program must contain it, false if it is part of a constant
    /// expression or of the precondition.
    pub pattern: Vec<bool>,
    /// The conjuncts of the precondition, each of which `before` assumes.
    pub conditions: Vec<Operand>,
    /// The values of `before` that must have no other use.
    pub one_use: Vec<Operand>,
    /// For each instruction of `after`, the instruction of the pattern that it merely repeats.
    pub kept: Vec<Option<usize>>,
}

/// What a parameter of a [`Rewrite`] stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    Value,
    /// A constant with no undef or poison lane.
    Constant,
    /// A constant that is a shuffle's mask, with -1 for an unspecified entry.
    Mask,
    /// What an analysis says about that operand of `before`.
    KnownZeros(Operand),
    KnownOnes(Operand),
    SignBits(Operand),
}

/// The work that reading one rule may still take.
struct Fuel(Cell<usize>);

impl Fuel {
    fn full() -> Fuel {
        Fuel(Cell::new(limits::RULE_SIZE))
    }

    fn spend(&self, amount: usize, at: Position) -> Result<()> {
        let left = self.0.get().checked_sub(amount).ok_or_else(|| {
            Error::invalid(at, format!("written out, this rule is past the limit of {} parts", limits::RULE_SIZE))
        });
        left.map(|left| self.0.set(left))
    }
}
