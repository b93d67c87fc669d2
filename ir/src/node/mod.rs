//! The nodes of SelectionDAG and GlobalISel that are several [`Op`]s. Machine IR and rules read them from one table.

mod opcodes;
mod steps;
mod table;

pub use opcodes::OPERATIONS;
pub(crate) use steps::bits_at;

use crate::formula::{Builder, Formula};
use crate::signature::{Kind, Slot};
use crate::{Flags, Op, Operand, Owner, Predicate, Result, Type};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

#[derive(Debug)]
pub struct Node {
    /// Its name in rule files.
    pub name: &'static str,
    /// Empty if machine IR has no such opcode, or reads it with checks of its own.
    pub opcode: &'static str,
    /// Its types in a rule. Machine IR may give an amount, a count or a carry any width.
    pub args: &'static [Slot],
    pub results: &'static [Slot],
    pub owner: Owner,
    /// The last operand stands for any number of them.
    pub repeats: bool,
    pub has_predicate: bool,
    /// Those that its steps take from the call.
    flags: Flags,
    meaning: Meaning,
}

#[derive(Debug)]
enum Meaning {
    Text(&'static str),
    Steps(fn(&mut Builder, &Call) -> Result<Vec<Operand>>),
}

/// One use of a node.
pub struct Call<'a> {
    pub args: &'a [Operand],
    /// Of the first result.
    pub ty: &'a Type,
    pub predicate: Predicate,
    pub flags: Flags,
}

impl<'a> Call<'a> {
    pub fn new(args: &'a [Operand], ty: &'a Type) -> Call<'a> {
        Call { args, ty, predicate: Predicate::default(), flags: Flags::NONE }
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Node {
    /// The slot of each of `count` operands, or `None` if it does not take that many.
    pub fn slots(&self, count: usize) -> Option<Vec<Slot>> {
        let mut slots = self.args.to_vec();
        if self.repeats && count > slots.len() {
            slots.resize(count, *self.args.last()?);
        }
        (slots.len() == count).then_some(slots)
    }

    /// Whether it computes with floats, so that the mode can matter.
    pub fn computes_floats(&self) -> bool {
        self.has_predicate || self.args.iter().any(|slot| slot.kind == Kind::Float)
    }

    /// The flags that it may carry. Fast-math flags belong on each of its floating-point steps.
    pub fn flags(&self) -> Flags {
        self.flags | if self.computes_floats() { Flags::FAST } else { Flags::NONE }
    }

    /// Its meaning, unless that moves lanes in a way that no formula can state.
    pub fn formula(&self) -> Option<&'static Formula> {
        let Meaning::Text(text) = self.meaning else { return None };
        Some(Formula::of_row(text))
    }

    /// Appends its steps. A result may still have to be truncated or zero-extended to its type.
    pub fn expand(&self, builder: &mut Builder, call: &Call) -> Result<Vec<Operand>> {
        if self.slots(call.args.len()).is_none() {
            return Err(builder.invalid(format!("{} does not take {} operands", self.name, call.args.len())));
        }
        match self.meaning {
            Meaning::Text(text) => builder.expand(Formula::of_row(text), call.args, call.ty),
            Meaning::Steps(append) => append(builder, call),
        }
    }
}

pub fn all() -> impl Iterator<Item = &'static Node> {
    table::NODES.iter()
}

pub fn of_opcode(opcode: &str) -> Option<&'static Node> {
    static BY_OPCODE: LazyLock<FxHashMap<&str, &Node>> =
        LazyLock::new(|| all().filter(|node| !node.opcode.is_empty()).map(|node| (node.opcode, node)).collect());
    BY_OPCODE.get(opcode).copied()
}

/// The one operation that a generic opcode is, if it is one.
pub fn operation(opcode: &str) -> Option<Op> {
    OPERATIONS.iter().find(|(name, ..)| *name == opcode).map(|(_, op, _)| *op)
}

#[test]
fn every_formula_has_the_operands_and_results_of_its_row() {
    for node in all() {
        assert_eq!(all().filter(|other| other.name == node.name).count(), 1, "{}", node.name);
        if let Meaning::Text(text) = node.meaning {
            let formula = Formula::of_row(text);
            let counts = (formula.operand_count(), formula.result_count());
            assert_eq!(counts, (node.args.len(), node.results.len()), "{}", node.name);
        }
    }
}
