//! Follows the edges between the blocks of one function.

use super::{Runner, Trouble};
use crate::eval::{Binding, Count, Frame, Moment, Path, Sharing, Step, Sym};
use crate::ops;
use laneproof_ir::{Exit, Function, Op, Operand};
use laneproof_term::Term;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

type Value = (Vec<Sym>, Sharing);

/// The runs that take one edge, with the values that they carry along it.
struct Edge {
    path: Path,
    count: Count,
    values: Vec<Option<Value>>,
}

struct Loop {
    blocks: RangeInclusive<usize>,
    /// Its instructions that are used after it.
    outlasting: Vec<usize>,
}

/// A loop that is running.
struct Lap<'l> {
    of: &'l Loop,
    iteration: u32,
    undecided: u32,
    /// In this iteration, an exit was plainly not taken.
    has_decided: bool,
    /// No exit has been met yet, or it would be decided or taken.
    seems_endless: bool,
    back_edges: Vec<Edge>,
    /// These carry the values that outlast the loop.
    exits: Vec<Edge>,
}

fn loops_of(function: &Function) -> BTreeMap<usize, Loop> {
    let ranges = function.loops();
    if ranges.is_empty() {
        return BTreeMap::new();
    }
    // The last block in which each instruction is used. A phi uses a value at the end of the block that it is from.
    let mut last_use = vec![0; function.body.len()];
    let mut note = |operand: &Operand, block: usize| {
        if let Operand::Inst(index) = operand {
            last_use[*index] = block.max(last_use[*index]);
        }
    };
    for (number, block) in function.blocks.iter().enumerate() {
        for inst in &function.body[function.instructions_of(number)] {
            let blocks = inst.incoming.iter().copied().chain(std::iter::repeat(number));
            inst.args.iter().zip(blocks).for_each(|(arg, block)| note(arg, block));
        }
        block.exit.operand().inspect(|operand| note(operand, number));
    }
    function.results.iter().for_each(|output| note(&output.value, function.blocks.len()));
    let described = |blocks: RangeInclusive<usize>| {
        let inside = function.instructions_of(*blocks.start()).start..function.blocks[*blocks.end()].end;
        let outlasting = inside.filter(|index| last_use[*index] > *blocks.end()).collect();
        (*blocks.start(), Loop { blocks, outlasting })
    };
    ranges.into_iter().map(described).collect()
}

/// Runs the blocks, and returns whether any run gets to the end of the last.
pub(super) fn run(runner: &Runner, frame: &mut Frame) -> Result<bool, Trouble> {
    let (state, loops) = (&runner.machine.state, loops_of(frame.function));
    let entry = Edge { path: state.path.get(), count: state.count.borrow().clone(), values: Vec::new() };
    let outer = state.moment.get().iteration;
    let mut walk = Walk { runner, pending: BTreeMap::from([(0, vec![entry])]), laps: Vec::new() };
    let mut returns = false;
    while let Some((block, edges)) = walk.next(frame)? {
        if let Some(of) =
            loops.get(&block).filter(|_| walk.laps.last().is_none_or(|lap| *lap.of.blocks.start() != block))
        {
            runner.trace.borrow_mut().loops.insert((frame.function.name.clone(), block));
            let (back_edges, exits) = Default::default();
            walk.laps.push(Lap {
                of,
                iteration: 1,
                undecided: 0,
                has_decided: false,
                seems_endless: true,
                back_edges,
                exits,
            });
        }
        let iteration = walk.laps.last().map(|lap| lap.iteration);
        state.moment.set(Moment { iteration: iteration.or(outer), ..state.moment.get() });
        let mut trace = runner.trace.borrow_mut();
        trace.iterations = trace.iterations.max(iteration.unwrap_or(0));
        trace.blocks.extend((runner.callers.borrow().len() == 1).then_some(block));
        drop(trace);
        walk.enter(frame, block, edges)?;
        returns = frame.function.blocks[block].exit == Exit::Return;
        if !state.is_lost.get() {
            walk.leave(frame, block);
        }
    }
    Ok(returns)
}

struct Walk<'w> {
    runner: &'w Runner<'w>,
    /// The edges into the blocks that have yet to run.
    pending: BTreeMap<usize, Vec<Edge>>,
    laps: Vec<Lap<'w>>,
}

impl Walk<'_> {
    /// The earliest block that waits, once each loop before it has ended.
    fn next(&mut self, frame: &mut Frame) -> Result<Option<(usize, Vec<Edge>)>, Trouble> {
        while let Some(lap) = self.laps.last_mut() {
            if self.pending.first_key_value().is_some_and(|(block, _)| lap.of.blocks.contains(block)) {
                break;
            }
            let edges = std::mem::take(&mut lap.back_edges);
            lap.seems_endless &= !lap.has_decided && !self.runner.machine.world.is_concrete();
            lap.undecided +=
                u32::from(!std::mem::take(&mut lap.has_decided) && (lap.seems_endless || !lap.exits.is_empty()));
            if !edges.is_empty()
                && lap.undecided <= self.runner.machine.options.most_open_iterations
                && !self.runner.is_spent()
            {
                lap.iteration += 1;
                return Ok(Some((*lap.of.blocks.start(), edges)));
            }
            let lap = self.laps.pop().expect("it is the last");
            if let Some(unfinished) = self.merged(edges) {
                self.runner.machine.state.path.set(unfinished.path);
                self.runner.cut()?;
            }
            let values = self.merged(lap.exits).map(|edge| edge.values).unwrap_or_default();
            for (index, value) in lap.of.outlasting.iter().zip(values) {
                frame.values[*index] = value.map(|(lanes, sharing)| Binding::used(lanes, sharing));
            }
        }
        Ok(self.pending.pop_first())
    }

    /// The latest edges part last, so they join first.
    fn merged(&self, edges: Vec<Edge>) -> Option<Edge> {
        let (g, paths) = (self.runner.machine.g, &mut *self.runner.machine.state.paths.borrow_mut());
        edges.into_iter().rev().reduce(|later, edge| {
            let (path, is_ours) = paths.joined(g, edge.path, later.path);
            let value = |pair: (Option<Value>, Option<Value>)| match pair {
                (Some(ours), Some(theirs)) => {
                    let lanes = ours.0.iter().zip(theirs.0).map(|(ours, theirs)| Sym::pick(g, is_ours, *ours, theirs));
                    Some((lanes.collect(), ours.1.max(theirs.1)))
                }
                (ours, theirs) => ours.or(theirs),
            };
            let count = Count::pick(g, is_ours, &edge.count, &later.count);
            Edge { path, count, values: edge.values.into_iter().zip(later.values).map(value).collect() }
        })
    }

    fn enter(&self, frame: &mut Frame, block: usize, edges: Vec<Edge>) -> Result<(), Trouble> {
        let (machine, function) = (self.runner.machine, frame.function);
        let edge = self.merged(edges).expect("an edge leads here");
        machine.state.path.set(edge.path);
        machine.state.count.replace(edge.count);
        machine.state.is_lost.set(false);
        self.runner.steps.set(self.runner.steps.get() + 1);
        let mut indices = function.instructions_of(block);
        for ((lanes, sharing), index) in edge.values.into_iter().flatten().zip(&mut indices) {
            let lanes = ops::with_result_flags(&Step::new(machine, function, &function.body[index]), lanes);
            frame.values[index] = Some(Binding::new(lanes, sharing));
        }
        indices.try_for_each(|index| self.runner.execute(frame, index))
    }

    fn leave(&mut self, frame: &Frame, block: usize) {
        let (machine, own) = (self.runner.machine, &frame.function.blocks[block]);
        let (g, state) = (machine.g, &machine.state);
        state.at_line(own.line);
        let tested = |operand| {
            let lane = frame.read(&machine.choices, operand)[0];
            machine.defined(lane, Term::TRUE, "the branch depends on undef or poison").bits
        };
        let (tests, otherwise) = match &own.exit {
            Exit::Return => return,
            Exit::Unreachable => return state.hazard(Term::TRUE, "`unreachable` is reached"),
            Exit::Jump(target) => (Vec::new(), *target),
            Exit::Branch { condition, if_true, if_false } => (vec![(*if_true, tested(condition))], *if_false),
            Exit::Switch { value, cases, default } => {
                let (value, mut tests) = (tested(value), BTreeMap::new());
                for (bits, target) in cases.iter().filter(|(_, target)| target != default) {
                    let test = tests.entry(*target).or_insert(Term::FALSE);
                    *test = g.or(*test, g.eq(value, g.constant(bits)));
                }
                (tests.into_iter().collect(), *default)
            }
        };
        let mut rest = Some(state.path.get()).filter(|_| !state.is_lost.get());
        for (target, test) in tests.into_iter().chain([(otherwise, Term::TRUE)]) {
            let taking = |test| state.paths.borrow_mut().taking(g, rest?, test);
            let taken = taking(test);
            rest = taking(g.not(test));
            self.follow(frame, block, target, taken);
        }
    }

    /// Sends the runs on `path` from one block to another.
    fn follow(&mut self, frame: &Frame, from: usize, to: usize, path: Option<Path>) {
        let (machine, function) = (self.runner.machine, frame.function);
        let left = self.laps.iter_mut().rev().take_while(|lap| !lap.of.blocks.contains(&to));
        let Some(path) = path else { return left.for_each(|lap| lap.has_decided = true) };
        let count = machine.state.count.borrow().clone();
        for lap in left {
            let value = |index: &usize| frame.values[*index].as_ref().map(|it| (it.lanes.clone(), it.sharing));
            lap.exits.push(Edge { path, count: count.clone(), values: lap.of.outlasting.iter().map(value).collect() });
        }
        let phis = function.body[function.instructions_of(to)].iter().take_while(|inst| inst.op == Op::Phi);
        let values = phis.map(|phi| {
            let place = phi.incoming.iter().position(|block| *block == from).expect("a phi has every edge");
            Some((frame.read(&machine.choices, &phi.args[place]), frame.sharing(&phi.args[place])))
        });
        let edge = Edge { path, count, values: values.collect() };
        match self.laps.iter_mut().rev().find(|lap| *lap.of.blocks.start() == to) {
            Some(lap) => lap.back_edges.push(edge),
            None => self.pending.entry(to).or_default().push(edge),
        }
    }
}
