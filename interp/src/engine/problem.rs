//! Builds both sides in one graph, and splits what must hold into independent goals.

use super::facts::Facts;
use super::obligation::{Obligation, Subject};
use super::stand_ins::{Uses, lemmas_of, without_markers};
use super::{Guess, Picks, Stance, compare, instantiate, witness};
use crate::eval::Side;
use crate::flow::{Evaluation, Trace, Trouble, evaluate};
use crate::world::{Entries, Inputs, StandIns, World};
use crate::{Contested, Input, Observation, Options};
use laneproof_ir::{Bits, Dialect, Error, Function, Linkage, Result};
use laneproof_term::{Graph, Rewrites, Roles, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

pub(crate) enum After<'a> {
    Function(&'a Function),
    /// What compiled code did; or, without an observation, variables and a second memory that stand for it.
    Observed(Option<&'a Observation>),
}

/// Obligations that share before-side choices.
#[derive(Clone)]
pub struct Goal {
    pub holds: Term,
    pub(crate) obligations: Vec<usize>,
}

pub struct Problem {
    pub graph: Graph,
    /// Each, if some choice makes it true, frees the after side of every obligation.
    pub excuses: Vec<Term>,
    /// The excuses that say only that the input cannot exist come last; this many come before them.
    pub hazard_count: usize,
    /// For each side: the condition under which its run was not followed to the end, and where it went.
    pub cuts: [Term; 2],
    pub traces: [Trace; 2],
    pub(crate) world: World,
    pub(crate) obligations: Vec<Obligation>,
    /// The variables for the lanes that compiled code returned.
    pub(crate) observed: Vec<Term>,
    pub(crate) uses: Uses,
}

fn check_signatures(before: &Function, after: &Function) -> Result<()> {
    let types = |function: &Function| function.params.iter().map(|param| param.ty.clone()).collect::<Vec<_>>();
    if types(before) != types(after) {
        return Err(Error::unsupported(after.at, "the two sides have different parameters"));
    }
    let kinds = |function: &Function| function.params.iter().map(|param| param.kind).collect::<Vec<_>>();
    if kinds(before) != kinds(after) && after.dialect == Dialect::Ir {
        return Err(Error::unsupported(after.at, "the two sides read different work-item ids, or in another order"));
    }
    if before.result_type() != after.result_type() {
        return Err(Error::unsupported(after.at, "the two sides have different result types"));
    }
    if before.layout.big_endian().zip(after.layout.big_endian()).is_some_and(|(before, after)| before != after) {
        return Err(Error::unsupported(after.at, "the two sides have different byte orders"));
    }
    Ok(())
}

impl Problem {
    pub fn new(
        before: &Function,
        after: &Function,
        options: &Options,
        stance: Stance,
        inputs: Inputs,
    ) -> std::result::Result<Self, Trouble> {
        Problem::against(before, &After::Function(after), options, stance, inputs)
    }

    pub(crate) fn against(
        before: &Function,
        after: &After,
        options: &Options,
        stance: Stance,
        inputs: Inputs,
    ) -> std::result::Result<Self, Trouble> {
        Problem::build(before, after, options, stance, inputs, None)
    }

    pub(super) fn with_stand_ins(
        before: &Function,
        after: &Function,
        options: &Options,
        stand_ins: StandIns,
    ) -> std::result::Result<Self, Trouble> {
        Problem::build(before, &After::Function(after), options, Stance::ForProof, Inputs::All, Some(stand_ins))
    }

    fn build(
        before: &Function,
        after: &After,
        options: &Options,
        stance: Stance,
        inputs: Inputs,
        stand_ins: Option<StandIns>,
    ) -> std::result::Result<Self, Trouble> {
        let both = match after {
            After::Function(after) => check_signatures(before, after).map(|()| vec![before, *after])?,
            After::Observed(_) => vec![before],
        };
        let graph = Graph::new(options.shortcuts);
        let (g, mut world) = (&graph, World::new(&graph, &both, options, stance, inputs)?);
        world.has_sets |= stand_ins.is_some();
        world.stand_ins = stand_ins;
        let is_called = before.linkage == Linkage::Local && before.symbols.contains_key(before.name.as_str());
        world
            .distrust(g.truth(is_called && options.after_is_language), "what the callers of an internal function pass");
        let source = evaluate(g, &world, before, Side::Before, options)?;
        let ending = |run: &Evaluation| (g.any(run.machine.state.cuts.take()), run.trace.clone());
        let mut lemmas = Vec::new();
        let (mut obligations, observed, after_ending) = match after {
            After::Function(after) => {
                let target = evaluate(g, &world, after, Side::After, options)?;
                lemmas.extend(world.stand_ins.iter().flat_map(|it| lemmas_of(&target.machine, it)));
                (compare::runs(&source, &target), Vec::new(), ending(&target))
            }
            After::Observed(seen) => {
                let objects = world.given().map(|input| input.objects.clone()).unwrap_or_default();
                let (obligations, observed) = compare::observed(&source, *seen, &objects)?;
                (obligations, observed, (Term::FALSE, Trace::default()))
            }
        };
        let ((cut, trace), mut seen) = (ending(&source), FxHashSet::default());
        let hazards = source.machine.state.hazards.take().into_iter().map(|hazard| hazard.happens(g));
        let mut excuses: Vec<Term> =
            hazards.chain(world.excuses.take()).filter(|excuse| seen.insert(*excuse)).collect();
        drop(source);
        let (cuts, traces) = ([cut, after_ending.0], [trace, after_ending.1]);
        // A proof must show that no run gets that far. Nothing else rests on such a run.
        match g.any(cuts) {
            Term::FALSE => {}
            _ if world.is_concrete() => {}
            cut if stance.is_lenient() => excuses.push(cut),
            cut => obligations.insert(0, Obligation::that(Subject::Unfinished, g.not(cut))),
        }
        let settle = |stand_ins| without_markers(g, stand_ins, &mut excuses, [&mut obligations, &mut lemmas]);
        let uses = world.stand_ins.as_ref().map(settle).unwrap_or_default();
        let [mut alone, in_pairs] = world.impossibilities(g);
        if options.shortcuts && !world.is_concrete() && matches!(after, After::Function(_)) {
            simplify(g, &mut excuses, &mut alone, &mut obligations);
        }
        obligations.extend(lemmas);
        excuses.retain(|excuse| *excuse != Term::FALSE);
        let hazard_count = excuses.len();
        excuses.extend(alone.into_iter().chain(in_pairs).filter(|excuse| *excuse != Term::FALSE));
        Ok(Problem { graph, excuses, hazard_count, cuts, traces, world, obligations, observed, uses })
    }

    /// The open questions that the functions touch.
    pub fn open_questions(&self) -> Vec<String> {
        let unmodelled = self.world.unmodelled.borrow();
        let questions =
            self.world.open_questions.borrow().iter().map(|question| (*question).to_owned()).collect::<Vec<_>>();
        questions.into_iter().chain(unmodelled.iter().take(3).map(|name| format!("what @{name} does"))).collect()
    }

    /// Whether the before side ran arithmetic with `reassoc`, `arcp`, `contract` or `afn`.
    pub fn may_be_rewritten(&self) -> bool {
        self.world.open_questions.borrow().contains(crate::ops::REWRITE_FLAGS)
    }

    /// Whether an event that both sides made plainly differs, which shows even in runs that do not end.
    pub fn has_other_events(&self) -> bool {
        let is_of_event =
            |it: &&Obligation| matches!(it.subject, Subject::Operand { .. } | Subject::Memory { event: Some(_), .. });
        self.obligations.iter().filter(is_of_event).any(|obligation| obligation.holds == Term::FALSE)
    }

    pub fn contested(&self) -> Vec<Contested> {
        self.world.contested.borrow().iter().copied().collect()
    }

    /// A promise of the after side that nothing justifies.
    pub fn gained(&self) -> Option<String> {
        self.world.gained.borrow().clone()
    }

    /// The input in which terms have the values that `value` gives, and tables have `entries`. What is undef is wholly
    /// so, unless `partly` is a formula: then it is one of the values that the after side picked for it there.
    pub fn input(&self, value: &dyn Fn(Term) -> Bits, entries: &Entries, partly: Option<Term>) -> Input {
        self.world.input(&self.graph, value, entries, partly)
    }

    /// What must be true for `goal` to hold or one of `excuses` to apply.
    pub fn claim(&self, goal: &Goal, excuses: &[Term]) -> Term {
        let g = &self.graph;
        let formula = g.or(goal.holds, g.any(excuses.iter().copied()));
        if self.world.has_sets { g.and(formula, Picks::of(g, formula).are_members(formula)) } else { formula }
    }

    /// The variables that describe the input.
    pub fn input_variables(&self) -> Vec<Term> {
        let lanes = self.world.sources().into_iter().flat_map(|it| [it.bits, it.undef, it.poison]);
        let roots = self.world.roots.bounded().into_iter().flat_map(|(_, it)| [it.address, it.below, it.above]);
        let mut terms: Vec<Term> = lanes.chain(roots).collect();
        terms.retain(|term| self.graph.var(*term).is_some());
        terms
    }

    /// All obligations as one goal.
    pub fn whole(&self) -> Goal {
        self.goal((0..self.obligations.len()).collect())
    }

    fn goal(&self, obligations: Vec<usize>) -> Goal {
        Goal { holds: self.graph.all(obligations.iter().map(|index| self.obligations[*index].holds)), obligations }
    }

    /// The obligations that are not plainly true, grouped so that no two goals share a before-side choice.
    pub fn goals(&self) -> Vec<Goal> {
        let g = &self.graph;
        let mut leaders: Vec<usize> = (0..self.obligations.len()).collect();
        let leader = |leaders: &mut [usize], mut index: usize| {
            while leaders[index] != index {
                leaders[index] = leaders[leaders[index]];
                index = leaders[index];
            }
            index
        };
        let mut owners: FxHashMap<Term, usize> = FxHashMap::default();
        for (index, obligation) in self.obligations.iter().enumerate() {
            g.walk(&[obligation.holds], |term| {
                let owner =
                    if g.reads(term, Roles::BEFORE) { *owners.entry(term).or_insert(index) } else { return false };
                let (ours, theirs) = (leader(&mut leaders, index), leader(&mut leaders, owner));
                leaders[ours.max(theirs)] = ours.min(theirs);
                owner == index
            });
        }
        let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for index in (0..self.obligations.len()).filter(|index| self.obligations[*index].holds != Term::TRUE) {
            groups.entry(leader(&mut leaders, index)).or_default().push(index);
        }
        groups.into_values().map(|obligations| self.goal(obligations)).collect()
    }

    /// The terms of the two sides that the goal wants to be equal.
    pub fn pairs(&self, goal: &Goal) -> Vec<(Term, Term)> {
        let obligations = || goal.obligations.iter().map(|index| &self.obligations[*index]);
        let part = |index: usize| obligations().map(move |it| (it.before.terms()[index], it.after.terms()[index]));
        part(0).chain(part(1)).chain(part(2)).filter(|(a, b)| self.graph.width(*a) == self.graph.width(*b)).collect()
    }

    /// Likely before-side choices for the goal, the best first. Each is worked out only when it is asked for.
    pub fn guesses(&self, goal: &Goal) -> impl Iterator<Item = Guess> {
        let (mut pairs, holds) = (self.pairs(goal), goal.holds);
        // Undefined behaviour of the after side is best explained by the like on the before side.
        pairs.retain(|(before, _)| self.graph.reads(*before, Roles::BEFORE));
        let count = if self.graph.reads(holds, Roles::BEFORE) { witness::STYLES } else { 1 };
        (0..count).map(move |style| witness::guess(&self.graph, &pairs, holds, style))
    }

    /// A condition without before-side choices under which one of the guesses explains the after side's choices.
    /// This is no proof: the guess may differ from one use to the next.
    pub fn guessed(&self, goal: &Goal) -> Term {
        let mut holds = Term::FALSE;
        for guess in self.guesses(goal) {
            holds = self.graph.or(holds, instantiate(&self.graph, goal.holds, &guess));
            if holds == Term::TRUE {
                break;
            }
        }
        holds
    }

    /// A condition without before-side choices that implies `excuse`: with those at their fallbacks, far from them,
    /// and as the after side's `picks`.
    pub fn excused(&self, excuse: Term, picks: &Picks) -> Term {
        let g = &self.graph;
        let with = |round: usize| {
            g.substitute(excuse, Roles::BEFORE, &mut Rewrites::default(), |var| {
                let fallback = g.var(var).expect("only variables are substituted").fallback;
                match picks.members(var) {
                    Some(mut members) => {
                        members.retain(|(when, _)| *when == Term::TRUE);
                        members[round % members.len()].1
                    }
                    None if round == 0 => g.not(fallback),
                    None => g.like(var, 0),
                }
            })
        };
        g.any([g.settled(excuse, Roles::BEFORE, &mut Rewrites::default()), with(0), with(1)])
    }
}

/// Rewrites everything under what the excuses of the before side and of single roots leave no doubt about.
fn simplify(g: &Graph, excuses: &mut Vec<Term>, impossible: &mut [Term], obligations: &mut [Obligation]) {
    let mut facts = Facts::default();
    // What is learnt first, such as that a pointer is not undef, frees more facts of choices.
    for _ in 0..2 {
        excuses.iter_mut().for_each(|excuse| *excuse = facts.learn(g, *excuse));
        if !facts.is_empty() {
            excuses.iter_mut().for_each(|excuse| *excuse = facts.applied(g, *excuse));
        }
    }
    let own = facts.excuses(g);
    impossible.iter().for_each(|excuse| _ = facts.learn(g, *excuse));
    if facts.is_empty() {
        return;
    }
    let mut seen = FxHashSet::default();
    *excuses =
        excuses.iter().map(|excuse| facts.applied(g, *excuse)).chain(own).filter(|it| seen.insert(*it)).collect();
    for obligation in obligations {
        obligation.holds = facts.applied(g, obligation.holds);
        if obligation.holds != Term::TRUE {
            for lane in [&mut obligation.before, &mut obligation.after] {
                *lane = lane.map(|term| facts.applied(g, term));
            }
        }
    }
}
