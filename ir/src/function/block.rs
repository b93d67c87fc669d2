//! Basic blocks, and the loops that they form.

use crate::{Bits, Function, Operand};
use std::ops::{Range, RangeInclusive};

/// A run of [`Function::body`] with its phis first, and where control goes from it.
///
/// The first block is the entry, and all but the last can be reached from it. Every edge leads to a later block, unless
/// it leads back to the header of a loop, which dominates it. The blocks of a loop stand together. The last block is
/// the only one that returns; a function with several `ret`s has a nameless one there, with a phi for each result, and
/// one with none a nameless one that returns poison.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Block {
    /// Without `%`.
    pub name: String,
    /// Of its exit.
    pub line: u32,
    /// The index after its last instruction. It starts where the block before it ends.
    pub end: usize,
    pub exit: Exit,
    /// The text of the options in its exit's `!llvm.loop`, such as `!"llvm.loop.mustprogress"`, for printing.
    pub loop_options: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Exit {
    Jump(usize),
    Branch {
        condition: Operand,
        if_true: usize,
        if_false: usize,
    },
    Switch {
        value: Operand,
        cases: Vec<(Bits, usize)>,
        default: usize,
    },
    /// Returns [`Function::results`].
    Return,
    Unreachable,
}

impl Exit {
    pub fn operand(&self) -> Option<&Operand> {
        match self {
            Exit::Branch { condition: value, .. } | Exit::Switch { value, .. } => Some(value),
            Exit::Jump(_) | Exit::Return | Exit::Unreachable => None,
        }
    }

    pub(crate) fn operand_mut(&mut self) -> Option<&mut Operand> {
        match self {
            Exit::Branch { condition: value, .. } | Exit::Switch { value, .. } => Some(value),
            Exit::Jump(_) | Exit::Return | Exit::Unreachable => None,
        }
    }

    /// The blocks that it may lead to, perhaps more than once each.
    pub fn targets(&self) -> Vec<usize> {
        match self {
            Exit::Jump(target) => vec![*target],
            Exit::Branch { if_true, if_false, .. } => vec![*if_true, *if_false],
            Exit::Switch { cases, default, .. } => cases.iter().map(|(_, target)| *target).chain([*default]).collect(),
            Exit::Return | Exit::Unreachable => Vec::new(),
        }
    }

    pub fn targets_mut(&mut self) -> Vec<&mut usize> {
        match self {
            Exit::Jump(target) => vec![target],
            Exit::Branch { if_true, if_false, .. } => vec![if_true, if_false],
            Exit::Switch { cases, default, .. } => cases.iter_mut().map(|(_, to)| to).chain([default]).collect(),
            Exit::Return | Exit::Unreachable => Vec::new(),
        }
    }
}

impl Function {
    /// The indices in the body of a block's instructions.
    pub fn instructions_of(&self, block: usize) -> Range<usize> {
        block.checked_sub(1).map_or(0, |before| self.blocks[before].end)..self.blocks[block].end
    }

    /// The block that has the instruction at `index`.
    pub fn block_of(&self, index: usize) -> usize {
        self.blocks.partition_point(|block| block.end <= index)
    }

    /// The blocks of each loop, from its header on, in the order of the headers.
    pub fn loops(&self) -> Vec<RangeInclusive<usize>> {
        let mut ends: Vec<Option<usize>> = vec![None; self.blocks.len()];
        for (latch, block) in self.blocks.iter().enumerate() {
            block.exit.targets().into_iter().filter(|header| *header <= latch).for_each(|it| ends[it] = Some(latch));
        }
        let mut loops: Vec<RangeInclusive<usize>> = Vec::new();
        for (header, latch) in ends.into_iter().enumerate().rev().filter_map(|(header, end)| Some((header, end?))) {
            // An inner loop may go on past the last block that leads back to this header.
            let inner = loops.iter().rev().take_while(|inner| *inner.start() <= latch);
            loops.push(header..=inner.map(|inner| *inner.end()).fold(latch, usize::max));
        }
        loops.reverse();
        loops
    }
}
