//! Edits that drop blocks and iterations.

use super::case::{Bound, bounds};
use super::{Case, places};
use laneproof_interp::Run;
use laneproof_ir::arrange::Draft;
use laneproof_ir::{Bits, Exit, Function, Lane, Op, Operand, Type};
use std::collections::{BTreeMap, BTreeSet};

pub(super) fn edits(case: &Case, run: Option<&Run>) -> Vec<Case> {
    let function = &case.function;
    let mut found: Vec<Case> = with_fewer_edges(function).filter_map(|fewer| case.with_function(fewer)).collect();
    if let Some(run) = run.filter(|_| !function.blocks.is_empty()) {
        found.extend(on_the_path(case, run));
    }
    found.extend(with_fewer_iterations(case));
    found
}

/// The function with one way out of one block, and with one case less in a switch.
pub(super) fn with_fewer_edges(function: &Function) -> impl Iterator<Item = Function> {
    let exits = places(function.blocks.len()).flat_map(|block| {
        let exit = &function.blocks[block].exit;
        let targets: BTreeSet<usize> = exit.targets().into_iter().filter(|_| exit.operand().is_some()).collect();
        let mut exits: Vec<Exit> = targets.into_iter().map(Exit::Jump).collect();
        if let Exit::Switch { value, cases, default } = exit {
            let without = |index: usize| [&cases[..index], &cases[index + 1..]].concat();
            let switch = |index| Exit::Switch { value: value.clone(), cases: without(index), default: *default };
            exits.extend(places(cases.len()).map(switch));
        }
        exits.into_iter().map(move |exit| (block, exit))
    });
    exits.filter_map(|exit| with_exits(function, [exit]))
}

fn with_exits(function: &Function, exits: impl IntoIterator<Item = (usize, Exit)>) -> Option<Function> {
    let mut draft = Draft::of(function.clone());
    // A nameless block that returns is not in the draft, and no branch leads to it.
    for (block, exit) in exits.into_iter().filter(|(block, _)| function.blocks[*block].exit.operand().is_some()) {
        draft.set_exit(block, exit);
    }
    draft.arrange().ok()
}

/// Without the edges that the run did not take, and with only the first or the last iteration of each loop.
fn on_the_path(case: &Case, run: &Run) -> Vec<Case> {
    let function = &case.function;
    let (mut taken, mut last) = (BTreeMap::<usize, BTreeSet<usize>>::new(), BTreeMap::new());
    for edge in run.path.windows(2) {
        taken.entry(edge[0]).or_default().insert(edge[1]);
        last.insert(edge[0], edge[1]);
    }
    let jumps = |keeps: &dyn Fn(usize) -> bool| -> Vec<(usize, Exit)> {
        last.iter().filter(|(from, _)| keeps(**from)).map(|(from, to)| (*from, Exit::Jump(*to))).collect()
    };
    let one_way = with_exits(function, jumps(&|from| taken[&from].len() == 1));
    let mut found = Vec::from_iter(one_way.and_then(|one_way| case.with_function(one_way)));
    for blocks in function.loops() {
        let phis = function.instructions_of(*blocks.start()).filter(|index| function.body[*index].op == Op::Phi);
        for cut in [0..0, function.instructions_of(*blocks.start()).start..phis.max().map_or(0, |last| last + 1)] {
            found.extend(case.edited(|case| {
                cut.for_each(|phi| case.remove(phi, Some(run)));
                case.function = with_exits(&case.function, jumps(&|from| blocks.contains(&from)))?;
                Some(())
            }));
        }
    }
    found
}

/// Vector loops start and end at powers of two, so those and their neighbours are tried.
fn with_fewer_iterations(case: &Case) -> Vec<Case> {
    let counts: BTreeSet<u64> =
        (0..=12).flat_map(|log| [(1 << log) - 1, 1 << log, (1 << log) + 1]).chain([6]).collect();
    let mut found = Vec::new();
    for (bound, bits) in bounds(case) {
        for count in counts.range(..bits.abs().saturated()) {
            let lane = Lane::Bits(Bits::new(bits.width(), *count));
            found.extend(case.edited(|case| {
                match bound {
                    Bound::Argument(index) => case.input.args[index] = vec![lane.into()],
                    Bound::Constant { index, position } => {
                        let constant = laneproof_ir::Constant::splat(Type::int(bits.width()), lane);
                        case.function.body[index].args[position] = constant.into();
                    }
                }
                Some(())
            }));
        }
    }
    found
}

/// The function with the value at `root` as its result, or with none if that is void. It returns just after `root` if
/// it `stops_there`. Other ways through it return zero.
pub(super) fn returning(function: &Function, root: usize, stops_there: bool) -> Option<Function> {
    let (ty, home) = (&function.body[root].ty, function.block_of(root));
    let mut draft = Draft::of(function.clone());
    let zero = (*ty != Type::Void).then(|| Operand::from(laneproof_ir::Constant::int(ty.clone(), 0)));
    draft.function.results.clear();
    zero.iter().for_each(|zero| draft.function.set_result(zero.clone()));
    let value = zero.as_ref().map(|_| Operand::Inst(root));
    for block in &mut draft.blocks {
        block.returned = Vec::from_iter(if stops_there { zero.clone() } else { value.clone() });
    }
    if stops_there {
        draft.blocks.get_mut(home)?.insts.retain(|index| *index <= root);
        draft.set_exit(home, Exit::Return);
        draft.blocks[home].returned = Vec::from_iter(value);
    }
    draft.arrange().ok()
}
