//! `reassoc`, `arcp`, `contract`, `afn` and `!fpmath` define no results, so a proof cannot see one that appears from
//! nowhere. Each lane that the after side returns, stores or branches on must have a right to those that it comes from.

use crate::lane_graph::{LaneGraph, Licence, Node, Outputs, Work, body_of, rounds};
use laneproof_ir::{Flags, Function, Op};
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;

/// The name of a licence that `after` has no right to.
pub fn added(before: &Function, after: &Function) -> Option<String> {
    if !has_flags(after) {
        return None;
    }
    let mut graph = LaneGraph::default();
    let (old, new) = (graph.add(before), graph.add(after));
    let everything = graph.sources(old.returned.iter().chain(&old.stored).copied());
    let everywhere = operations(&graph, &everything).map(|(number, _)| graph.nodes[number].licence);
    let everywhere = everywhere.reduce(Licence::shared_with).unwrap_or_default();
    let check = |old: &[usize], new: &[usize]| {
        if old == new {
            return None;
        }
        let is_pool = old.len() > 1;
        let [old, new] = [old, new].map(|roots| graph.sources(roots.iter().copied()));
        let rights = Rights::new(&graph, &old, &new, is_pool);
        // Once lanes are packed into wider ones, it is no longer known which lane an operation works for.
        let is_packed = new.iter().any(|number| graph.nodes[*number].work == Work::Across(Op::Bitcast));
        let mut operations: Vec<_> = operations(&graph, &new).collect();
        operations.sort_unstable_by_key(|(number, _)| *number);
        operations.into_iter().find_map(|(number, op)| {
            let wanted = graph.nodes[number].licence;
            excess(wanted, rights.of(graph.plain[number], op))
                .filter(|_| !is_packed || excess(wanted, everywhere).is_some())
        })
    };
    let in_values = [(&old.returned, &new.returned), (&old.stored, &new.stored)].into_iter().find_map(|(old, new)| {
        let by_lane = || old.chunks(1).zip(new.chunks(1)).find_map(|(old, new)| check(old, new));
        if old.len() == new.len() { by_lane() } else { check(old, new) }
    });
    in_values.or_else(|| in_conditions(&graph, &old, &new))
}

/// Whether the function, or one that it runs, has such flags.
fn has_flags(function: &Function) -> bool {
    let (mut pending, mut seen) = (vec![function], FxHashSet::default());
    while let Some(next) = pending.pop() {
        if next.body.iter().any(|inst| !(inst.flags & Flags::REWRITE).is_empty()) {
            return true;
        }
        let callees = next.body.iter().filter_map(|inst| body_of(&function.symbols, inst));
        pending.extend(callees.filter(|callee| seen.insert(&callee.name)));
    }
    false
}

/// A branch and a `select` can become each other, so what only a branch depends on may stand for any operation.
fn in_conditions(graph: &LaneGraph, old: &Outputs, new: &Outputs) -> Option<String> {
    let values = |it: &Outputs| graph.sources(it.returned.iter().chain(&it.stored).copied());
    let ([old_values, new_values], tested) = ([old, new].map(values), graph.sources(new.tested.iter().copied()));
    let [old_all, new_all] = [&old_values | &graph.sources(old.tested.iter().copied()), &new_values | &tested];
    let rights = Rights::new(graph, &old_all, &new_all, false);
    let own = Rights::new(graph, &graph.sources(old.tested.iter().copied()), &new_all, false);
    let mut operations: Vec<_> = operations(graph, &tested).filter(|(it, _)| !new_values.contains(it)).collect();
    operations.sort_unstable_by_key(|(number, _)| *number);
    operations.into_iter().filter(|(number, _)| !old_all.contains(number)).find_map(|(number, op)| {
        let beyond = |rights: &Rights| excess(graph.nodes[number].licence, rights.of(graph.plain[number], op));
        beyond(&rights).and(beyond(&own))
    })
}

fn operations(graph: &LaneGraph, nodes: &FxHashSet<usize>) -> impl Iterator<Item = (usize, Op)> {
    // A reduction is of the kind of its steps.
    let kind = |op| match op {
        Op::ReduceFAdd | Op::PartialReduceFAdd => Op::FAdd,
        Op::ReduceFMul => Op::FMul,
        other => other,
    };
    // An extension, or a row that only moves lanes, takes nothing from the others by having no flags.
    let counts = |node: &Node, op| node.licence != Licence::default() || rounds(op) && op != Op::FPExt;
    nodes.iter().filter_map(move |number| {
        let node = &graph.nodes[*number];
        Some((*number, node.op().filter(|op| counts(node, *op)).map(kind)?))
    })
}

fn excess(wanted: Licence, allowed: Licence) -> Option<String> {
    let flags = wanted.flags.without(allowed.flags);
    match f32::from_bits(wanted.error) {
        ulps if wanted.error > allowed.error && ulps.is_finite() => Some(format!("!fpmath {ulps}")),
        _ if wanted.error > allowed.error => Some((flags | Flags::AFN).to_string()),
        _ => (!flags.is_empty()).then(|| flags.to_string()),
    }
}

/// What a group of the before side's operations all allow.
#[derive(Clone, Copy)]
struct Group {
    licence: Licence,
    /// One of them lies behind a choice that the after side does not have, so it may now stand in for any other.
    was_optional: bool,
}

/// An operation that both sides have keeps its licence. A new one may have what all replaced ones of its kind share,
/// or, if there is none, what all replaced ones share.
#[derive(Default)]
struct Rights {
    twins: FxHashMap<usize, Group>,
    kinds: FxHashMap<Op, Group>,
    replaced: Option<Licence>,
}

impl Rights {
    /// In a pool of several lanes, any operation may stand in for any other.
    fn new(graph: &LaneGraph, old: &FxHashSet<usize>, new: &FxHashSet<usize>, is_pool: bool) -> Rights {
        fn join<K: Eq + Hash>(groups: &mut FxHashMap<K, Group>, key: K, member: Group) {
            let group = groups.entry(key).or_insert(member);
            group.licence = group.licence.shared_with(member.licence);
            group.was_optional |= member.was_optional;
        }
        let kept: FxHashSet<usize> = new.iter().map(|number| graph.plain[*number]).collect();
        let is_kept = |number: usize| kept.contains(&graph.plain[number]);
        let optional = graph.sources(old.iter().copied().filter(|old| graph.nodes[*old].chooses() && !is_kept(*old)));
        let mut rights = Rights::default();
        for (number, op) in operations(graph, old) {
            let licence = graph.nodes[number].licence;
            let member = Group { licence, was_optional: is_pool || optional.contains(&number) };
            if is_kept(number) {
                join(&mut rights.twins, graph.plain[number], member);
            } else {
                join(&mut rights.kinds, op, member);
                rights.replaced = Some(rights.replaced.unwrap_or(licence).shared_with(licence));
            }
        }
        rights
    }

    fn of(&self, plain: usize, op: Op) -> Licence {
        match (self.twins.get(&plain).or(self.kinds.get(&op)), self.replaced) {
            (Some(group), Some(replaced)) if group.was_optional => group.licence.shared_with(replaced),
            (Some(group), _) => group.licence,
            (None, replaced) => replaced.unwrap_or_default(),
        }
    }
}
