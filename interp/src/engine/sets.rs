//! Partly undef inputs. An input is a set of values, and each use picks one.
//!
//! The hardest set holds just what the after side picked. So the after side picks freely, and the before side picks
//! among those picks and the two members that every such set has.

use super::Guess;
use laneproof_term::{Graph, Prim, Role, Roles, Term};
use rustc_hash::{FxHashMap, FxHashSet};

/// How deep a choice among members is followed.
const DEPTH: u32 = 8;

/// What the after side picked in one formula.
pub struct Picks<'g> {
    g: &'g Graph,
    by_source: FxHashMap<Term, Vec<Term>>,
    all: Vec<Term>,
    known: FxHashSet<Term>,
}

impl<'g> Picks<'g> {
    pub fn of(g: &'g Graph, formula: Term) -> Self {
        let mut picks = Picks { g, by_source: FxHashMap::default(), all: Vec::new(), known: FxHashSet::default() };
        for pick in g.variables(&[formula], Roles::AFTER) {
            if let Some(set) = g.var(pick).and_then(|var| var.set) {
                picks.by_source.entry(set.source).or_default().push(pick);
                picks.all.push(pick);
                picks.known.insert(pick);
            }
        }
        picks
    }

    pub fn all(&self) -> &[Term] {
        &self.all
    }

    /// What the before side's `choice` may be, each under a condition, the likeliest first. `None` if anything.
    pub fn members(&self, choice: Term) -> Option<Vec<(Term, Term)>> {
        let (g, var) = (self.g, self.g.var(choice)?);
        let set = var.set?;
        let mut members: Vec<(Term, Term)> = match self.by_source.get(&set.source) {
            Some(picks) => picks.iter().map(|pick| (Term::TRUE, *pick)).collect(),
            None => self.all.iter().map(|pick| (self.is_same_cell(set.source, *pick), *pick)).collect(),
        };
        // A once-per-run choice is made before the after side's uses.
        let is_known = |pick: Term| var.role == Role::BeforePerUse || !g.reads(pick, Roles::PER_USE);
        members.retain(|(when, pick)| *when != Term::FALSE && is_known(*pick));
        members.extend([(Term::TRUE, var.fallback), (Term::TRUE, set.second)]);
        Some(members)
    }

    fn is_same_cell(&self, source: Term, pick: Term) -> Term {
        let g = self.g;
        let other = g.var(pick).and_then(|var| var.set).map_or(pick, |set| set.source);
        let (ours, theirs) = (g.node(source), g.node(other));
        match (ours.prim, ours.args(), theirs.args()) {
            (Prim::Table(_), [a], [b]) if ours.prim == theirs.prim && g.width(*a) == g.width(*b) => g.eq(*a, *b),
            _ => Term::FALSE,
        }
    }

    /// That each of the before side's picks in `formula` is a member of its set.
    pub(super) fn are_members(&self, formula: Term) -> Term {
        let g = self.g;
        g.all(g.variables(&[formula], Roles::BEFORE).into_iter().filter_map(|choice| {
            Some(g.any(self.members(choice)?.into_iter().map(|(when, member)| g.and(when, g.eq(choice, member)))))
        }))
    }

    /// Whether `guess` plainly gives each of the before side's picks in `formula` a member of its set.
    pub fn admit(&self, formula: Term, guess: &Guess) -> bool {
        let g = self.g;
        g.variables(&[formula], Roles::BEFORE).into_iter().all(|choice| {
            let (Some(var), Some(value)) = (g.var(choice), guess.get(&choice)) else { return true };
            var.set.is_none_or(|set| [var.fallback, set.second].contains(value)) || self.is_own_pick(choice, *value)
        })
    }

    /// Whether `value` is one of the after side's picks from the set of `choice`, and is made in time for it.
    fn is_own_pick(&self, choice: Term, value: Term) -> bool {
        let (Some(ours), Some(theirs)) = (self.g.var(choice), self.g.var(value)) else { return false };
        ours.set == theirs.set
            && self.known.contains(&value)
            && (ours.role == Role::BeforePerUse || theirs.role == Role::AfterOnce)
    }

    /// `wish` if `choice` may plainly be that. Otherwise a member, preferably one that `wish` reads: which of
    /// several depends on `style`.
    pub(super) fn member_near(&self, choice: Term, wish: Term, style: usize) -> Term {
        if self.is_own_pick(choice, wish) {
            return wish;
        }
        let Some(members) = self.members(choice) else { return wish };
        let members: Vec<Term> = members.into_iter().map(|(_, member)| member).collect();
        let picks = &members[..members.len() - 2];
        if (picks.is_empty() || wish != members[picks.len()]) && self.is_among(wish, &members, DEPTH) {
            return wish;
        }
        let mut read = self.g.variables(&[wish], Roles::AFTER);
        read.retain(|pick| picks.contains(pick));
        let likely = [&read, picks, &members[..1]].into_iter().find(|terms| !terms.is_empty()).unwrap_or(&members);
        likely[style % likely.len()]
    }

    fn is_among(&self, term: Term, members: &[Term], depth: u32) -> bool {
        let arms = self.g.operands(term, Prim::Ite).filter(|_| depth > 0);
        members.contains(&term)
            || arms.is_some_and(|[_, a, b]| [a, b].into_iter().all(|arm| self.is_among(arm, members, depth - 1)))
    }
}
