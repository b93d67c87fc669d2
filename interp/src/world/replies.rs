//! What the world does at the events of a run. The nth event of either side gets the same reply.

use super::{Kind, Source, Table, World};
use crate::Value;
use laneproof_ir::{Bits, Lane, Scalar};
use laneproof_term::{Graph, Role, Term};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// One result that an event may have, and the condition under which it has those types.
pub(super) struct Answer {
    pub lanes: Vec<Source>,
    pub when: Term,
}

#[derive(Default)]
pub(super) struct Replies {
    pub answers: RefCell<BTreeMap<(u32, Vec<Scalar>), Answer>>,
    pub returns: RefCell<BTreeMap<u32, Term>>,
}

impl World {
    /// The result of an event that happens `when`. `None` if one input does not give it.
    pub fn reply(
        &self,
        g: &Graph,
        event: u32,
        types: &[Scalar],
        is_new: bool,
        when: Term,
        line: u32,
    ) -> Option<Vec<Source>> {
        let (mut answers, kind) = (self.replies.answers.borrow_mut(), if is_new { Kind::New } else { Kind::Later });
        if let Some(answer) = answers.get_mut(&(event, types.to_vec())) {
            answer.when = g.or(answer.when, when);
            // Calls on different paths share a number, and only some of them may allocate.
            for root in answer.lanes.iter().filter_map(|lane| lane.root) {
                if (self.roots.kind(root) == Kind::New) != is_new && self.roots.get(root).has_bounds() {
                    self.roots.forget_newness(root);
                    self.distrust(Term::TRUE, "which of the calls on different paths returns a new object");
                }
            }
            return Some(answer.lanes.clone());
        }
        if let Some((drawer, input)) = self.drawer.as_ref().zip(self.given.as_ref()).filter(|_| line > 0) {
            drawer.borrow_mut().reply(&mut input.borrow_mut(), event as usize, types, is_new, line);
        }
        let given = self.given().and_then(|input| Some(input.replies.get(event as usize)?.lanes.clone()));
        let lanes: Vec<Source> = match given.filter(|lanes| !lanes.is_empty()) {
            Some(lanes) => {
                let zero = Value::from(Lane::Bits(Bits::zero(1)));
                let values = lanes.iter().chain(std::iter::repeat(&zero));
                types.iter().zip(values).map(|(ty, value)| self.given_lane(g, *ty, value, kind)).collect()
            }
            None if self.is_concrete() => return None,
            None => types.iter().map(|ty| self.unknown_lane(g, *ty, false, kind)).collect(),
        };
        answers.insert((event, types.to_vec()), Answer { lanes: lanes.clone(), when });
        Some(lanes)
    }

    /// The lanes of the arguments and of the events' results, and the stand-ins.
    pub fn sources(&self) -> Vec<Source> {
        let answers = self.replies.answers.borrow();
        let lanes = self.args.iter().flatten().chain(answers.values().flat_map(|answer| &answer.lanes));
        lanes.cloned().chain(self.stand_ins.iter().flat_map(|it| it.sets())).collect()
    }

    pub fn return_flags(&self) -> Vec<Term> {
        self.replies.returns.borrow().values().copied().collect()
    }

    /// Whether the call that is this event returns.
    pub fn returns(&self, g: &Graph, event: u32, is_promised_not_to: bool) -> Term {
        match self.given() {
            Some(_) if is_promised_not_to => Term::FALSE,
            Some(input) => g.truth(input.replies.get(event as usize).is_none_or(|reply| !reply.never_returns)),
            None => *self.replies.returns.borrow_mut().entry(event).or_insert_with(|| g.fresh(Role::Input, 1)),
        }
    }

    /// Whether an event frees the object that starts at `start`.
    pub fn frees(&self, g: &Graph, event: u32, start: Term) -> Term {
        let Some(input) = self.given() else { return self.entry(g, Table::Freed { event }, start, 1) };
        let freed = input.replies.get(event as usize).into_iter().flat_map(|reply| &reply.frees);
        g.any(freed.filter_map(|object| input.objects.get(*object)).map(|object| g.equals(start, object.address)))
    }

    /// Whether an event may change memory at all.
    pub fn may_change_memory(&self, event: u32) -> bool {
        let changes = |reply: &crate::Reply| !reply.writes.is_empty() || !reply.frees.is_empty();
        !self.is_concrete() || self.given().is_some_and(|input| input.replies.get(event as usize).is_some_and(changes))
    }
}
