//! A problem in which matched lanes have [stand-ins](crate::world::StandIns), and a lemma each. If all of its goals
//! hold, so does the real problem. A failure may only mean that a stand-in hides something, so it costs a match.

use super::obligation::{Obligation, Subject};
use super::{Goal, Problem, Trouble};
use crate::Options;
use crate::eval::Side;
use crate::world::{Partner, Site, StandIns};
use laneproof_ir::Function;
use laneproof_term::{Role, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// A lemma that fails is tried this many more times, with ever more of what leads up to it.
const MOST_RETRIES: u8 = 4;

/// The lanes of the before side that are to have lemmas.
pub struct Matches {
    partners: BTreeMap<Site, Partner>,
    failures: FxHashMap<Site, u8>,
    /// The after side. An `nsz` that makes no difference to it would still make a lemma fail.
    after: Function,
}

impl Matches {
    /// `None` if there are none.
    pub fn find(before: &Function, after: &Function, options: &Options) -> Option<Matches> {
        let partners = super::matching::partners(before, after, options).filter(|it| !it.is_empty())?;
        Some(Matches { partners, failures: FxHashMap::default(), after: crate::ops::without_hidden_nsz(after) })
    }

    pub fn is_empty(&self) -> bool {
        self.partners.is_empty()
    }

    pub fn problem(&self, before: &Function, options: &Options) -> Result<Problem, Trouble> {
        Problem::with_stand_ins(before, &self.after, options, StandIns::new(self.partners.clone()))
    }

    /// Drops the matches on which nothing rests. Returns whether there were any.
    pub fn drop_unused(&mut self, problem: &Problem) -> bool {
        let (mut used, count) = (FxHashSet::default(), self.partners.len());
        // A lemma uses only earlier lanes, and lemmas come last.
        let all = || problem.obligations.iter().zip(&problem.uses);
        for (obligation, uses) in all().filter(|it| lemma_of(it.0).is_none()).chain(all().rev()) {
            if lemma_of(obligation).is_none_or(|site| used.contains(&site)) {
                used.extend(uses.iter().filter(|(side, _)| *side == Side::Before).map(|(_, site)| *site));
            }
        }
        self.partners.retain(|site, _| used.contains(site));
        self.partners.len() < count
    }

    /// Drops the latest match that each of the failing `goals` uses, or else its own. Returns false if one has none.
    pub fn drop_suspects(&mut self, problem: &Problem, goals: &[Goal]) -> bool {
        let mut takers: FxHashMap<Site, Vec<Site>> = FxHashMap::default();
        for (own, partner) in &self.partners {
            if let Partner::Lane { site, .. } = partner {
                takers.entry(*site).or_default().push(*own);
            }
        }
        for goal in goals {
            let own: Vec<Site> = goal.obligations.iter().filter_map(|it| lemma_of(&problem.obligations[*it])).collect();
            let uses = goal.obligations.iter().flat_map(|index| &problem.uses[*index]);
            let mut used: Vec<Site> = uses
                .flat_map(|(side, site)| if *side == Side::Before { std::slice::from_ref(site) } else { &takers[site] })
                .copied()
                .collect();
            let latest = used.iter().map(|(inst, _)| *inst).max();
            used.retain(|(inst, _)| Some(*inst) == latest);
            own.iter().for_each(|site| *self.failures.entry(*site).or_default() += 1);
            let is_hopeless = used.is_empty() || own.iter().any(|site| self.failures[site] > MOST_RETRIES);
            let dropped = if is_hopeless { own } else { used };
            if dropped.is_empty() {
                return false;
            }
            dropped.iter().for_each(|site| _ = self.partners.remove(site));
        }
        true
    }
}

fn lemma_of(obligation: &Obligation) -> Option<Site> {
    if let Subject::Lemma(site) = obligation.subject { Some(site) } else { None }
}

/// The lanes of the result that rest on no failing goal, each by output and lane.
pub struct Settled(FxHashSet<Site>);

impl Settled {
    pub fn of(problem: &Problem, failing: &[Goal]) -> Settled {
        let failing: FxHashSet<usize> = failing.iter().flat_map(|goal| &goal.obligations).copied().collect();
        let (mut open, mut lanes) = (FxHashSet::default(), FxHashSet::default());
        let all = || problem.obligations.iter().zip(&problem.uses).enumerate();
        for (index, (obligation, uses)) in all().filter(|it| lemma_of(it.1.0).is_some()).chain(all()) {
            let is_open = failing.contains(&index) || uses.iter().any(|used| open.contains(used));
            match obligation.subject {
                Subject::Lemma(site) if is_open => _ = open.insert((Side::Before, site)),
                Subject::Lane { output, lane, .. } if !is_open => _ = lanes.insert((output, lane)),
                _ => {}
            }
        }
        Settled(lanes)
    }

    /// Whether a goal of another problem is about those lanes alone, so that no failure is to be expected there.
    pub fn cover(&self, problem: &Problem, goal: &Goal) -> bool {
        let subjects = goal.obligations.iter().map(|index| &problem.obligations[*index].subject);
        { subjects }.all(|it| matches!(it, Subject::Lane { output, lane, .. } if self.0.contains(&(*output, *lane))))
    }
}

impl Problem {
    /// Whether no stand-in hides where the values of `goal` come from.
    pub fn has_only_real_inputs(&self, goal: &Goal) -> bool {
        let stand_ins = self.world.stand_ins.iter().flat_map(StandIns::sets);
        let unreal: FxHashSet<Term> = stand_ins.map(|set| set.bits).collect();
        !self.graph.variables(&[goal.holds], Role::Input.set()).iter().any(|var| unreal.contains(var))
    }

    /// Whether `goal` must hold with no excuse. An excuse may rest on the very lemma that it would excuse.
    pub fn has_lemma(&self, goal: &Goal) -> bool {
        goal.obligations.iter().any(|index| lemma_of(&self.obligations[*index]).is_some())
    }
}
