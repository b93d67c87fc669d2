//! Builds both sides in one graph, and splits what must hold into independent goals.

use super::Picks;
use super::witness::{self, Guess};
use crate::machine::{Hazard, Machine, Side, Sym};
use crate::term::{Graph, Prim, Rewrites, Role, Roles, Term};
use crate::world::{self, CELL_BITS, World};
use crate::{Contested, Input, Object, Observation, Options};
use laneproof_ir::{Bits, Error, Function, Result, Scalar};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

pub const REWRITE_FLAGS: &str = "what reassoc, arcp, contract and afn allow, which is no set of results";

/// Past this many, a byte may be asked for twice, which can only cost a proof.
const MOST_ALIASED_BYTES: usize = 256;

/// How to take what is unconfirmed or has no defined set of results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    /// Against the rewrite, so that a proof holds whatever is true.
    Wary,
    /// As `Wary`, with the before side too as the target runs it. That is one of the ways that the language allows,
    /// so a proof carries over; a failure means nothing.
    Narrowed,
    /// In its favour, so that a refutation does.
    Generous,
    /// As `Generous`, but only runs in which no arithmetic rounds count. On those, a rewrite that is an identity on
    /// the reals changes nothing, so the rewrite flags excuse nothing.
    ExactOnly,
}

pub(crate) enum After<'a> {
    Function(&'a Function),
    /// What compiled code did; or, without an observation, variables and a second memory that stand for it.
    Observed(Option<&'a Observation>),
}

#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Hazard(Hazard),
    Lane { output: usize, lane: usize, ty: Scalar },
    Byte { address: Term },
}

pub(crate) struct Obligation {
    pub subject: Subject,
    pub holds: Term,
    pub before: Sym,
    pub after: Sym,
}

/// Obligations that share before-side choices.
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
    pub(crate) world: World,
    pub(crate) obligations: Vec<Obligation>,
    /// The variables for the lanes that compiled code returned.
    pub(crate) observed: Vec<Term>,
    /// The input of a concrete problem.
    pub(crate) given: Input,
}

fn check_signatures(before: &Function, after: &Function) -> Result<()> {
    let types = |function: &Function| function.params.iter().map(|param| param.ty.clone()).collect::<Vec<_>>();
    if types(before) != types(after) {
        return Err(Error::unsupported(after.at, "the two sides have different parameters"));
    }
    let ids = |function: &Function| {
        function
            .params
            .iter()
            .filter_map(|param| param.name.strip_prefix("$workitem").map(String::from))
            .collect::<Vec<_>>()
    };
    if ids(before) != ids(after) && after.dialect == laneproof_ir::Dialect::Ir {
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
    /// The problem for `input`, or for all inputs.
    pub fn new(
        before: &Function,
        after: &Function,
        options: &Options,
        stance: Stance,
        input: Option<&Input>,
    ) -> Result<Self> {
        Problem::against(before, &After::Function(after), options, stance, input)
    }

    pub(crate) fn against(
        before: &Function,
        after: &After,
        options: &Options,
        stance: Stance,
        input: Option<&Input>,
    ) -> Result<Self> {
        let both = match after {
            After::Function(after) => check_signatures(before, after).map(|()| vec![before, *after])?,
            After::Observed(_) => vec![before],
        };
        let graph = Graph::new(options.shortcuts);
        let mut world = World::new(&graph, &both, options, input)?;
        world.generous = matches!(stance, Stance::Generous | Stance::ExactOnly);
        (world.narrowed, world.exact_only) = (stance == Stance::Narrowed, stance == Stance::ExactOnly);
        let given = input.cloned().unwrap_or_default();
        let source = Machine::run(&graph, &world, before, &both, Side::Before, options)?;
        let (obligations, observed) = match after {
            After::Function(after) => {
                (compare(&source, &Machine::run(&graph, &world, after, &both, Side::After, options)?), Vec::new())
            }
            After::Observed(observation) => compare_observed(&source, *observation, &given.objects)?,
        };
        let mut seen = FxHashSet::default();
        let hazards = source.hazards.take().into_iter().map(|hazard| hazard.condition).chain(world.inexact.take());
        let mut excuses: Vec<Term> = hazards.filter(|excuse| seen.insert(*excuse)).collect();
        let hazard_count = excuses.len();
        excuses.extend(if input.is_none() { world.impossibilities(&graph) } else { Vec::new() });
        Ok(Problem { graph, excuses, hazard_count, world, obligations, observed, given })
    }

    /// The unconfirmed points that the functions touch.
    pub fn doubts(&self) -> Vec<&'static str> {
        self.world.doubts.borrow().iter().copied().collect()
    }

    pub fn contested(&self) -> Vec<Contested> {
        self.world.contested.borrow().iter().copied().collect()
    }

    /// The input in which variables have the values that `value` gives, and memory has `cells`.
    pub fn input(&self, value: &dyn Fn(Term) -> Bits, cells: &BTreeMap<u64, u64>) -> Input {
        let g = &self.graph;
        let evaluate = |term| {
            let constant = g.substitute(term, Roles::ALL, &mut Rewrites::default(), |var| g.constant(&value(var)));
            g.value(constant).expect("no variable is left")
        };
        self.world.input(&evaluate, cells)
    }

    /// `input` with each undef lane and byte cut down to the values that the after side picked for it in `formula`.
    pub fn with_sets(&self, input: &Input, formula: Term, value: &dyn Fn(Term) -> Bits) -> Input {
        self.world.with_sets(&self.graph, input, Picks::of(&self.graph, formula).all(), formula, value)
    }

    /// What must be true for `goal` to hold or one of `excuses` to apply.
    pub fn claim(&self, goal: &Goal, excuses: &[Term]) -> Term {
        let g = &self.graph;
        let formula = g.or(goal.holds, g.any(excuses.iter().copied()));
        if self.world.has_sets { g.and(formula, Picks::of(g, formula).are_members(formula)) } else { formula }
    }

    /// The variables that describe the arguments.
    pub fn input_variables(&self) -> Vec<Term> {
        let arguments = self.world.args.iter().flatten().flat_map(|it| [it.bits, it.undef, it.poison]);
        let sizes = self.world.extents.iter().flat_map(|it| [it.below, it.above]);
        self.graph.variables(&arguments.chain(sizes).collect::<Vec<_>>(), Roles::ALL)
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
        part(0).chain(part(1)).chain(part(2)).collect()
    }

    /// Likely before-side choices for the goal, the best first. Each is worked out only when it is asked for.
    pub fn guesses(&self, goal: &Goal) -> impl Iterator<Item = Guess> {
        let (pairs, holds) = (self.pairs(goal), goal.holds);
        let count = if self.graph.reads(holds, Roles::BEFORE) { witness::STYLES } else { 1 };
        (0..count).map(move |style| witness::guess(&self.graph, &pairs, holds, style))
    }

    /// A condition without before-side choices under which one of the guesses explains the after side's choices.
    /// This is no proof: the guess may differ from one use to the next.
    pub fn guessed(&self, goal: &Goal) -> Term {
        let mut holds = Term::FALSE;
        for guess in self.guesses(goal) {
            holds = self.graph.or(holds, witness::instantiate(&self.graph, goal.holds, &guess));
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

/// Poison contains everything. Pointers agree if their addresses and objects do.
fn obligation(source: &Machine, subject: Subject, before: Sym, after: Sym) -> Obligation {
    let g = source.g;
    let mut same = g.eq(before.bits, after.bits);
    if before.origin != after.origin && g.width(before.origin) == g.width(after.origin) {
        let start = |origin| {
            source.by_origin(Sym { origin, ..before }, g.like(before.bits, 0), |it| g.sub(it.address, it.below))
        };
        same = g.and(same, g.eq(start(before.origin), start(after.origin)));
    }
    Obligation { subject, holds: g.or(before.poison, g.and_not(same, after.poison)), before, after }
}

fn result_lanes<'m>(machine: &'m Machine) -> impl Iterator<Item = (Subject, Sym)> + 'm {
    let function = machine.function;
    function.results.iter().zip(&machine.results).enumerate().flat_map(move |(output, (result, lanes))| {
        let types = function.type_of(&result.value).lane_types().into_iter().enumerate();
        types.zip(lanes).map(move |((lane, ty), sym)| (Subject::Lane { output, lane, ty }, *sym))
    })
}

fn compare_memory(source: &Machine, also: Vec<Term>, mut after: impl FnMut(Term) -> Sym) -> Vec<Obligation> {
    let (mut seen, mut copies) = (FxHashSet::default(), Rewrites::default());
    let written = source.memory.borrow().written.clone();
    let addresses = written.into_iter().chain(also).filter(|address| seen.insert(*address));
    let byte =
        |address| obligation(source, Subject::Byte { address }, source.byte_at(address, &mut copies), after(address));
    let (g, mut obligations): (_, Vec<Obligation>) = (source.g, addresses.map(byte).collect());
    // A byte that is met under two addresses is still one use of what it holds.
    let mut earlier: Vec<Term> = Vec::new();
    for obligation in
        obligations.iter_mut().filter(|it| g.reads(it.after.bits, Roles::PER_USE)).take(MOST_ALIASED_BYTES)
    {
        let Subject::Byte { address } = obligation.subject else { continue };
        let others = earlier.iter().filter(|other| g.width(**other) == g.width(address));
        obligation.holds = g.or(obligation.holds, g.any(others.map(|other| g.eq(*other, address))));
        earlier.extend((!g.reads(address, Roles::BEFORE)).then_some(address));
    }
    obligations
}

fn compare(source: &Machine, target: &Machine) -> Vec<Obligation> {
    let (nothing, mut seen) = (Sym::plain(Term::FALSE), FxHashSet::default());
    let hazards =
        target.hazards.take().into_iter().filter(|hazard| seen.insert(hazard.condition)).map(|hazard| Obligation {
            subject: Subject::Hazard(hazard),
            holds: source.g.not(hazard.condition),
            before: nothing,
            after: nothing,
        });
    let lanes = result_lanes(source).zip(result_lanes(target));
    let lanes = lanes.map(|((subject, before), (_, after))| obligation(source, subject, before, after));
    let (written, mut copies) = (target.memory.borrow().written.clone(), Rewrites::default());
    hazards
        .chain(lanes)
        .chain(compare_memory(source, written, |address| target.byte_at(address, &mut copies)))
        .collect()
}

fn compare_observed(
    source: &Machine,
    seen: Option<&Observation>,
    objects: &[Object],
) -> Result<(Vec<Obligation>, Vec<Term>)> {
    let g = source.g;
    let widths = || result_lanes(source).map(|(_, lane)| g.width(lane.bits));
    let observed: Vec<Term> = match seen {
        Some(seen) if seen.lanes.iter().map(Bits::width).eq(widths()) => {
            seen.lanes.iter().map(|bits| g.constant(bits)).collect()
        }
        Some(_) => return Err(Error::invalid(source.function.at, "the observation does not have the result's type")),
        None => widths().map(|width| g.fresh(Role::Input, width)).collect(),
    };
    let lanes = result_lanes(source).zip(&observed);
    let mut obligations: Vec<_> =
        lanes.map(|((subject, before), bits)| obligation(source, subject, before, Sym::plain(*bits))).collect();
    let left: Option<Vec<Object>> = seen.map(|seen| seen.memory(objects));
    let width = source.world.extents.first().map_or(64, |extent| g.width(extent.address));
    let changed = seen.into_iter().flat_map(|seen| seen.changes(objects)).map(|address| g.word(width, address));
    obligations.extend(compare_memory(source, changed.collect(), |address| {
        let cell = left.as_ref().map_or_else(
            || g.apply(Prim::Memory(1), CELL_BITS, &[address]),
            |left| world::known_cell(g, left, address),
        );
        Sym::plain(g.extract(cell, 0, 8))
    }));
    Ok((obligations, observed))
}
