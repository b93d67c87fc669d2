//! Takes off the instructions that both sides end with.
//!
//! An operation on refined operands gives a refined result. So where the two sides end alike, it is enough that the
//! values which flow into that tail are refined, all together. The converse is false: the tail may hide a difference.

#[cfg(test)]
mod tests;

use laneproof_ir::{Attrs, Dialect, Function, Inst, Op, Operand, Output, Target};
use rustc_hash::FxHashSet;

/// A value of each side, which the tail or the return uses in the same place, under these attributes.
struct Edge {
    values: [Operand; 2],
    attrs: [Attrs; 2],
    /// The before side's instruction that uses it.
    user: Option<usize>,
}

/// Two functions without their common tail. Their results are the values that it used.
pub struct Heads {
    pub functions: [Function; 2],
    /// For each result, the before side's instruction that used it.
    pub users: Vec<Option<usize>>,
}

/// Takes the longest common tail that has none of the before side's instructions in `kept`. `None` if there is none.
pub fn heads(before: &Function, after: &Function, kept: &FxHashSet<usize>) -> Option<Heads> {
    if !have_one_frame(before, after) {
        return None;
    }
    let mut tail = Tail::new([before, after]);
    for index in (0..before.body.len()).rev().filter(|index| !kept.contains(index)) {
        tail.take(index);
    }
    tail.taken[0].contains(&true).then(|| tail.heads()).flatten()
}

/// Whether the same instruction means the same on both sides, and both make the same promises.
fn have_one_frame(before: &Function, after: &Function) -> bool {
    let promises = |function: &Function| function.params.iter().map(|param| param.attrs.clone()).collect::<Vec<_>>();
    // These speak of the result, or of pairs of accesses, which a head does not have all of.
    let spans_the_tail = |attrs: &Attrs| {
        let is_about_objects = attrs.byval.is_some() || attrs.dead_on_return || !attrs.initializes.is_empty();
        attrs.returned
            || attrs.noalias
            || attrs.access.never_reads
            || attrs.captures != Default::default()
            || is_about_objects
    };
    let is_plain = |inst: &Inst| {
        let reads_pointers = inst.op.reads_memory() && inst.ty.lane_types().iter().any(|lane| lane.is_pointer());
        !(inst.op.needs_a_module()
            || inst.is_event()
            || inst.aliasing.is_some()
            || inst.op == Op::IntToPtr
            || reads_pointers)
    };
    [before, after].iter().all(|side| side.is_straight_line() && side.body.iter().all(is_plain))
        && (before.dialect, before.mode, &before.effects) == (after.dialect, after.mode, &after.effects)
        && (&before.layout, &before.result_attrs) == (&after.layout, &after.result_attrs)
        && before.results.len() == after.results.len()
        && promises(before) == promises(after)
        && !promises(before).iter().any(spans_the_tail)
}

struct Tail<'f> {
    sides: [&'f Function; 2],
    taken: [Vec<bool>; 2],
    /// How often each instruction is used.
    uses: [Vec<usize>; 2],
    /// The edges into the tail, by the before side's instruction; last, those from parameters and constants.
    edges: Vec<Vec<Edge>>,
    /// The accesses that are left, in order. Without a store their order does not matter, and none is listed.
    accesses: [Vec<usize>; 2],
}

impl<'f> Tail<'f> {
    fn new(sides: [&'f Function; 2]) -> Self {
        let stores = sides.iter().flat_map(|side| &side.body).any(|inst| inst.op.writes_memory());
        let is_ordered = |op: Op| stores && (op.reads_memory() || op.writes_memory());
        let mut tail = Tail {
            sides,
            taken: sides.map(|side| vec![false; side.body.len()]),
            uses: sides.map(uses),
            edges: (0..=sides[0].body.len()).map(|_| Vec::new()).collect(),
            accesses: sides.map(|side| (0..side.body.len()).filter(|index| is_ordered(side.body[*index].op)).collect()),
        };
        for (before, after) in sides[0].results.iter().zip(&sides[1].results) {
            tail.add(Edge {
                values: [before, after].map(|it| it.value.clone()),
                attrs: Default::default(),
                user: None,
            });
        }
        tail
    }

    fn add(&mut self, edge: Edge) {
        let place = if let Operand::Inst(index) = edge.values[0] { index } else { self.sides[0].body.len() };
        self.edges[place].push(edge);
    }

    /// The after side's instruction that has the same users as the before side's at `index`, all in the tail.
    fn partner(&self, index: usize) -> Option<usize> {
        let (edges, is_store) = (&self.edges[index], self.sides[0].body[index].op.writes_memory());
        let other = match edges.first() {
            Some(Edge { values: [_, Operand::Inst(other)], .. }) => *other,
            None if is_store => *self.accesses[1].last()?,
            _ => return None,
        };
        let agrees = |edge: &Edge| edge.values[1] == Operand::Inst(other) && edge.attrs[0] == edge.attrs[1];
        let is_in_order = self.accesses[0].binary_search(&index).is_err()
            || self.accesses.each_ref().map(|left| left.last()) == [Some(&index), Some(&other)];
        let is_whole = [self.uses[0][index], self.uses[1][other]] == [edges.len(); 2];
        (is_whole && is_in_order && edges.iter().all(agrees)).then_some(other)
    }

    fn take(&mut self, index: usize) {
        let Some(other) = self.partner(index) else { return };
        let (before, after) = (&self.sides[0].body[index], &self.sides[1].body[other]);
        let likeness =
            |after: &Inst| before.args.iter().zip(&after.args).map(|(a, b)| self.likeness(a, b)).sum::<u32>();
        let commuted = commuted(after).filter(|_| self.sides[1].dialect != Dialect::Machine);
        let forms = commuted.into_iter().chain([after.clone()]);
        let Some(after) = forms.filter(|after| self.does_the_same(before, after)).max_by_key(likeness) else { return };
        (self.taken[0][index], self.taken[1][other]) = (true, true);
        self.edges[index].clear();
        if self.accesses[0].last() == Some(&index) {
            self.accesses.iter_mut().for_each(|left| _ = left.pop());
        }
        for place in 0..before.args.len() {
            let both = [before, &after];
            let values = both.map(|inst| inst.args[place].clone());
            let attrs = both.map(|inst| inst.arg_attrs.get(place).cloned().unwrap_or_default());
            self.add(Edge { values, attrs, user: Some(index) });
        }
    }

    /// Whether `after` refines `before` if its operands do. Fewer flags leave fewer freedoms.
    fn does_the_same(&self, before: &Inst, after: &Inst) -> bool {
        // Elsewhere an operand may be an index or a mask, which is read from the text and not as a value.
        let takes_values = before.op.commutes() || matches!(before.op, Op::Sub | Op::FSub | Op::FDiv | Op::Select);
        let corresponds = |(a, b): (&Operand, &Operand)| {
            self.sides[0].type_of(a) == self.sides[1].type_of(b) && (takes_values || a.constant() == b.constant())
        };
        before.keeps_refinement()
            && (before.op, before.predicate, before.align) == (after.op, after.predicate, after.align)
            && (&before.ty, &before.path, &before.pointee) == (&after.ty, &after.path, &after.pointee)
            && (&before.result_attrs, &before.claims) == (&after.result_attrs, &after.claims)
            && before.flags.contains(after.flags)
            && before.args.len() == after.args.len()
            && before.args.iter().zip(&after.args).all(corresponds)
    }

    /// How likely it is that one refines the other.
    fn likeness(&self, before: &Operand, after: &Operand) -> u32 {
        match (self.sides[0].definition(before), self.sides[1].definition(after)) {
            (Some(a), Some(b)) => 1 + u32::from(a.op == b.op) + u32::from(a.name == b.name),
            (None, None) => 3 * u32::from(before == after),
            _ => 0,
        }
    }

    fn heads(&self) -> Option<Heads> {
        let mut functions = self.sides.map(|side| side.clone());
        functions.iter_mut().for_each(|function| (function.results, function.result_attrs) = Default::default());
        let mut users = Vec::new();
        for Edge { values, attrs, user } in self.edges.iter().flatten() {
            if values[0] == values[1] && attrs[0] == attrs[1] && self.sides[0].definition(&values[0]).is_none() {
                continue;
            }
            // Results are compared by address and object, but an attribute forbids accesses by parameter.
            let has_pointers = self.sides[0].type_of(&values[0]).lane_types().iter().any(|lane| lane.is_pointer());
            let [ours, theirs] = [0, 1].map(|side| self.sides[side].base_param(&values[side]));
            if has_pointers && (ours.is_none() || ours != theirs) {
                return None;
            }
            for (side, function) in functions.iter_mut().enumerate() {
                let mut value = values[side].clone();
                if attrs[0] != attrs[1] {
                    let mut copy = Inst::new(Op::Copy, function.type_of(&value).clone(), vec![value]);
                    copy.result_attrs = attrs[side].clone();
                    value = Operand::Inst(function.body.len());
                    function.body.push(copy);
                }
                function.results.push(Output { name: String::new(), value });
            }
            users.push(*user);
        }
        functions
            .iter_mut()
            .zip(&self.taken)
            .for_each(|(function, taken)| function.retain(|index| taken.get(index) != Some(&true)));
        (Target::implied_by(&functions.each_ref()) == Target::implied_by(&self.sides))
            .then_some(Heads { functions, users })
    }
}

fn uses(function: &Function) -> Vec<usize> {
    let mut uses = vec![0; function.body.len()];
    for operand in function.operands() {
        if let Operand::Inst(index) = operand {
            uses[*index] += 1;
        }
    }
    uses
}

/// The same as `inst`, with its first two operands exchanged.
fn commuted(inst: &Inst) -> Option<Inst> {
    let mut other =
        ((inst.op.commutes() || inst.op.has_predicate()) && inst.arg_attrs.is_empty()).then(|| inst.clone())?;
    other.args.swap(0, 1);
    if inst.op.has_predicate() {
        other.predicate = inst.predicate.turned_round();
    }
    Some(other)
}
