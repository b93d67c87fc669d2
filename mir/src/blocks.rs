//! Cuts a body into blocks that each end in one branch, in an order in which definitions come before their uses.

use crate::text::syntax::{Labelled, Statement, Word};
use laneproof_ir::{Error, Result};
use rustc_hash::FxHashMap;

/// The instructions after which no other of their block runs. Any other that names a block is a conditional branch.
pub struct Control {
    pub is_return: fn(&Statement) -> bool,
    pub is_jump: fn(&Statement) -> bool,
}

pub enum End<'t> {
    Jump(usize),
    Branch {
        test: Statement<'t>,
        taken: usize,
        otherwise: usize,
    },
    Return(Statement<'t>),
    /// No instruction follows.
    Open,
}

pub struct Block<'t> {
    /// The number by which a phi names the block that ends as this one does.
    pub label: &'t str,
    pub statements: Vec<Statement<'t>>,
    pub end: End<'t>,
    /// The blocks that lead here, in order.
    pub sources: Vec<usize>,
}

impl<'t> Block<'t> {
    fn new(label: &'t str, end: End<'t>) -> Self {
        Block { label, statements: Vec::new(), end, sources: Vec::new() }
    }

    fn targets(&mut self) -> Vec<&mut usize> {
        match &mut self.end {
            End::Jump(target) => vec![target],
            End::Branch { taken, otherwise, .. } => vec![taken, otherwise],
            End::Return(_) | End::Open => Vec::new(),
        }
    }

    pub fn exit(&self) -> Option<&Statement<'t>> {
        if let End::Return(statement) = &self.end { Some(statement) } else { None }
    }

    /// Its instructions, with its conditional branch or return.
    pub fn all_statements(&self) -> impl Iterator<Item = &Statement<'t>> {
        let last = match &self.end {
            End::Branch { test: last, .. } | End::Return(last) => Some(last),
            End::Jump(_) | End::Open => None,
        };
        self.statements.iter().chain(last)
    }
}

/// The reachable blocks in reverse postorder. Nothing leads to the first.
pub fn blocks<'t>(body: Vec<Labelled<'t>>, control: &Control) -> Result<Vec<Block<'t>>> {
    let mut blocks = reachable(cut(body, control)?);
    for index in 0..blocks.len() {
        while let End::Jump(next) = blocks[index].end
            && blocks[next].sources.len() == 1
            && !blocks[next].statements.iter().any(Statement::is_phi)
        {
            let mut next = std::mem::replace(&mut blocks[next], Block::new("", End::Open));
            blocks[index].statements.append(&mut next.statements);
            (blocks[index].label, blocks[index].end) = (next.label, next.end);
        }
    }
    Ok(reachable(blocks))
}

/// An empty entry, then each labelled block up to its first branch, then what follows such branches.
fn cut<'t>(body: Vec<Labelled<'t>>, control: &Control) -> Result<Vec<Block<'t>>> {
    let count = body.len();
    let mut indices = FxHashMap::default();
    for (block, index) in body.iter().zip(1..) {
        if indices.insert(block.label, index).is_some() {
            return Err(Error::invalid(block.at, format!("bb.{} is defined twice", block.label)));
        }
    }
    let find =
        |word: &Word| word.block().and_then(|it| indices.get(it).copied()).ok_or_else(|| word.instead_of("a block"));
    let mut blocks = vec![Block::new("", if count == 0 { End::Open } else { End::Jump(1) })];
    blocks.extend(body.iter().map(|block| Block::new(block.label, End::Open)));
    for (block, index) in body.into_iter().zip(1..) {
        let mut current = Some(index);
        for statement in block.statements {
            let here = current.ok_or_else(|| Error::unsupported(statement.at, "code after a return or a jump"))?;
            let target = statement.args.iter().find(|word| word.block().is_some() && !statement.is_phi());
            match target.map(find).transpose()? {
                Some(target) if (control.is_jump)(&statement) => {
                    (blocks[here].end, current) = (End::Jump(target), None)
                }
                Some(taken) => {
                    let otherwise = blocks.len();
                    (blocks[here].end, current) = (End::Branch { test: statement, taken, otherwise }, Some(otherwise));
                    blocks.push(Block::new(block.label, End::Open));
                }
                None if (control.is_return)(&statement) => (blocks[here].end, current) = (End::Return(statement), None),
                None => blocks[here].statements.push(statement),
            }
        }
        if let Some(last) = current.filter(|_| index < count && !block.leads_nowhere) {
            blocks[last].end = End::Jump(index + 1);
        }
    }
    // A branch that only a jump follows needs no block between.
    for index in 0..blocks.len() {
        if let End::Branch { otherwise, .. } = blocks[index].end
            && let (End::Jump(target), true) = (&blocks[otherwise].end, blocks[otherwise].statements.is_empty())
        {
            let target = *target;
            *blocks[index].targets()[1] = target;
        }
    }
    Ok(blocks)
}

fn reachable(mut blocks: Vec<Block>) -> Vec<Block> {
    let targets = |block: &mut Block| block.targets().into_iter().map(|target| *target).collect::<Vec<_>>();
    let (mut order, mut is_seen) = (Vec::new(), vec![false; blocks.len()]);
    let mut path = vec![(0, targets(&mut blocks[0]))];
    while let Some((block, rest)) = path.last_mut() {
        match rest.pop() {
            Some(next) if std::mem::replace(&mut is_seen[next], true) => {}
            Some(next) => path.push((next, targets(&mut blocks[next]))),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    let ranks: FxHashMap<usize, usize> = order.iter().copied().zip(0..).collect();
    let take = |index: &usize| Block {
        sources: Vec::new(),
        ..std::mem::replace(&mut blocks[*index], Block::new("", End::Open))
    };
    let mut sorted: Vec<Block> = order.iter().map(take).collect();
    for index in 0..sorted.len() {
        sorted[index].targets().into_iter().for_each(|target| *target = ranks[target]);
        for target in targets(&mut sorted[index]) {
            sorted[target].sources.push(index);
            sorted[target].sources.dedup();
        }
    }
    sorted
}
