//! What the after side promises must follow from what the before side does. A promise that only the before side makes,
//! and that runs are not held to, must not be what a refutation rests on.

use super::obligation::{Obligation, Subject};
use crate::eval::{Event, EventKind, Hazard, Machine, Moment};
use crate::memory::Site;
use laneproof_ir::{Access, Captured, CapturedProvenance, Contract, Effects, Linkage};
use laneproof_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};

/// In one input, the alias scopes of this many calls are looked into. Each costs as much as the run.
const MOST_SCOPED_CALLS: usize = 32;

pub const DROPPED: &str = "what a callee does whose promise the after side drops";
const TAIL: &str = "whether a `tail` call can reach the stack";
const SCOPES: &str = "whether the after side may add alias scopes to a call";

/// A site of the after side, those of the before side that may be the same call, and when they are.
struct Mates {
    after: usize,
    before: Vec<usize>,
    when: Term,
}

pub struct Gains<'m> {
    machines: [&'m Machine<'m>; 2],
    /// Those whose after side has alias scopes.
    scoped: Vec<Mates>,
    obligations: Vec<Obligation>,
}

impl<'m> Gains<'m> {
    pub fn new(machines: [&'m Machine<'m>; 2]) -> Self {
        Gains { machines, scoped: Vec::new(), obligations: Vec::new() }
    }

    /// No proof may pass a run in which `is_unjustified` holds, and no refutation may rest on that.
    pub fn rule_out(&mut self, is_unjustified: Term, question: &'static str) {
        let (g, world) = (self.machines[0].g, self.machines[0].world);
        if is_unjustified == Term::FALSE {
            return;
        }
        world.open_questions.borrow_mut().insert(question);
        if !world.stance.is_lenient() {
            let moment = Moment { line: self.machines[1].function.at.line, iteration: None };
            let hazard = Hazard { guard: Term::TRUE, condition: is_unjustified, moment, reason: question };
            self.obligations.push(Obligation::that(Subject::Hazard(hazard), g.not(is_unjustified)));
        }
    }

    /// For two events that are the same `when`.
    pub fn of_events(&mut self, [before, after]: [&Event; 2], when: Term) {
        let [source, target] = self.machines;
        let (g, world, promised) = (source.g, source.world, source.world.promised.0);
        unfounded(after.bound, before.bound.and(promised), after.effects, &after.kind).inspect(|it| world.gain(*it));
        if unfounded(before.bound, promised, before.effects, &before.kind).is_some() {
            world.distrust(when, DROPPED);
        }
        let Some((ours, theirs)) = before.site.zip(after.site) else { return };
        let sites = [source.memory.sites(), target.memory.sites()];
        let (old, new) = (&sites[0][ours], &sites[1][theirs]);
        if let Some(promise) = beyond(new, &old.contract, Some(old)) {
            world.gain(format!("{promise} on {}", after.kind.describe()));
        }
        if !old.is_builtin && beyond(old, &new.contract, Some(new)).is_some() {
            world.distrust(when, DROPPED);
        }
        world.distrust(g.and(when, g.and_not(old.hides_stack, new.hides_stack)), TAIL);
        unmodelled(&old.contract).inspect(|question| world.distrust(when, question));
        self.rule_out(g.and(when, g.and_not(new.hides_stack, old.hides_stack)), TAIL);
        self.note_mates(new, Mates { after: theirs, before: vec![ours], when });
    }

    fn note_mates(&mut self, site: &Site, mates: Mates) {
        let is_full = self.machines[0].world.is_concrete() && self.scoped.len() >= MOST_SCOPED_CALLS;
        if site.aliasing.is_some() && !is_full {
            self.scoped.push(mates);
        }
    }

    /// A call that only computes has no place among the events. It may promise what one of its callee does before.
    fn of_other_calls(&mut self) {
        let [source, target] = self.machines;
        let (world, promised) = (source.world, source.world.promised.0);
        let (ours, theirs) = (source.memory.sites(), target.memory.sites());
        let key = |site: &Site| (site.instruction, site.hides_stack != Term::FALSE, site.bound);
        let (mut by_callee, mut seen): (FxHashMap<_, Vec<usize>>, FxHashSet<_>) = Default::default();
        for (index, site) in
            ours.iter().enumerate().filter(|(_, site)| site.aliasing.is_some() || seen.insert(key(site)))
        {
            by_callee.entry(&site.callee).or_default().push(index);
            world.distrust(
                source.g.and(site.guard, source.g.truth(site.aliasing.is_some())),
                "what the metadata of a call promises",
            );
        }
        seen.clear();
        for (index, new) in theirs.iter().enumerate().filter(|(_, site)| !site.is_event) {
            let mates = by_callee.get(&new.callee).map_or(&[][..], Vec::as_slice);
            if new.aliasing.is_some() {
                self.note_mates(new, Mates { after: index, before: mates.to_vec(), when: new.guard });
            }
            if !seen.insert(key(new)) {
                continue;
            }
            let (kind, olds) =
                (EventKind::Call(new.callee.clone(), String::new()), || mates.iter().map(|it| &ours[*it]));
            let is_covered = olds().any(|old| beyond(new, &old.contract, Some(old)).is_none());
            if let Some(promise) = beyond(new, &new.of_any_call, None).filter(|_| !is_covered) {
                world.gain(format!("{promise} on {}", kind.describe()));
            }
            if olds().all(|old| old.hides_stack == Term::FALSE) {
                self.rule_out(source.g.and(new.guard, new.hides_stack), TAIL);
            }
            let mut known = new.contract.effects;
            known.never_syncs = true;
            known.never_recurses |= new.is_builtin || target.function.linkage == Linkage::Local;
            let around = olds().fold(promised, |all, old| all.and(old.bound));
            let own = unfounded(target.function.effects, promised, known, &kind).filter(|_| !new.is_run);
            own.or_else(|| unfounded(new.bound, around, known, &kind)).inspect(|promise| world.gain(*promise));
        }
        for event in target.events.borrow().iter() {
            let callee = event.site.map(|site| &theirs[site].callee);
            let mut olds = callee.and_then(|callee| by_callee.get(callee)).into_iter().flatten();
            if olds.any(|old| !ours[*old].is_event && !ours[*old].is_run) {
                world.distrust(source.g.and(event.goes_on, event.on), DROPPED);
            }
            let mut known = event.effects;
            known.never_recurses |= event.site.is_some_and(|site| theirs[site].is_builtin);
            unfounded(target.function.effects, promised, known, &event.kind).inspect(|promise| world.gain(*promise));
        }
    }

    fn of_scopes(&mut self) {
        let (g, [before, after]) = (self.machines[0].g, self.machines.map(|machine| &machine.memory));
        let (scoped, sites) = (std::mem::take(&mut self.scoped), after.sites());
        for (index, ours) in scoped.iter().enumerate() {
            self.rule_out(g.and(ours.when, after.scopes_beyond(ours.after, before, &ours.before)), SCOPES);
            for theirs in &scoped[..index] {
                let both = [ours.after, theirs.after];
                let conflict = both.iter().any(|it| !sites[*it].contract.effects.everywhere().never_writes)
                    && both.iter().all(|it| sites[*it].sight.is_some());
                let were_apart = |a: &usize| theirs.before.iter().any(|b| before.are_sites_apart([*a, *b], true));
                if conflict && after.are_sites_apart(both, false) && !ours.before.iter().any(were_apart) {
                    self.rule_out(g.and(ours.when, theirs.when), SCOPES);
                }
            }
        }
    }

    fn of_breaches(&mut self) {
        let [source, target] = self.machines;
        let (g, world, [ours, theirs]) =
            (source.g, source.world, self.machines.map(|it| it.memory.open_questions.borrow()));
        for (question, when) in ours.hedges.iter().chain(&theirs.hedges) {
            world.open_questions.borrow_mut().insert(question);
            world.distrust(*when, question);
        }
        if source.memory.may_get_its_stack_back() || target.memory.may_get_its_stack_back() {
            world.open_questions.borrow_mut().insert("whether a callee hands back a pointer to the stack");
        }
        ours.breaches.iter().for_each(|((question, _), when)| world.distrust(*when, question));
        for (key, when) in &theirs.breaches {
            self.rule_out(g.and_not(*when, ours.breaches.get(key).copied().unwrap_or(Term::FALSE)), key.0);
        }
    }

    /// Checks all that does not belong to a pair of events.
    pub fn finish(mut self) -> Vec<Obligation> {
        let [source, target] = self.machines;
        self.of_other_calls();
        self.of_scopes();
        self.of_breaches();
        for (when, question) in target.memory.claims_beyond(&source.memory) {
            self.rule_out(when, question);
        }
        self.obligations
    }
}

/// What follows from `effects`, besides what they say.
fn implied(mut effects: Effects) -> Effects {
    effects.never_frees |= effects.everywhere().never_writes;
    effects.never_syncs |= effects.everywhere() == Access::NONE;
    effects
}

/// The first promise of `new` that does not follow from `known`, and from the `site` that this is the contract of.
fn beyond(new: &Site, known: &Contract, site: Option<&Site>) -> Option<String> {
    let (mut known, effects) = (known.clone(), new.contract.effects);
    let old = implied(known.effects);
    for attrs in &mut known.params {
        attrs.access = attrs.access.and(old.arguments);
        if old.everywhere().never_writes && old.never_unwinds {
            attrs.captures.otherwise = Captured::NOTHING;
        }
        attrs.inert.extend(old.never_frees.then(|| "nofree".into()));
    }
    let tag = |site: &Site| site.aliasing.as_ref().and_then(|it| it.tag.clone());
    let has_type = |new| site.and_then(tag).is_some_and(|old| old.implies(&new));
    let is_aligned_anew =
        |(new, old): (&laneproof_ir::Attrs, &laneproof_ir::Attrs)| new.byval.is_some() && new.align != old.align;
    // The others say nothing of a call that only computes.
    let of_events = [
        (effects.never_frees && !old.never_frees, "nofree"),
        (effects.never_syncs && !old.never_syncs, "nosync"),
        (effects.never_recurses && !old.never_recurses, "norecurse"),
        (new.is_recognised && site.is_some_and(|old| old.is_builtin && !old.is_recognised), "builtin"),
    ];
    let limits = |it: Effects| [it.arguments, it.hidden, it.errno, it.other];
    let of_all = [
        (limits(old.and(effects)) != limits(old), "memory"),
        (effects.will_return && !old.will_return, "willreturn"),
        (effects.never_unwinds && !old.never_unwinds, "nounwind"),
        (effects.never_returns && !old.never_returns, "noreturn"),
        (effects.is_speculatable && !old.is_speculatable && !new.is_event, "speculatable"),
        (tag(new).is_some_and(|tag| !has_type(tag)), "!tbaa"),
        (new.is_parallel && new.sight.is_some() && !site.is_some_and(|old| old.is_parallel), "!llvm.access.group"),
        (site.is_some() && new.contract.params.iter().zip(&known.params).any(is_aligned_anew), "another alignment"),
    ];
    let mut promises = of_all.into_iter().chain(of_events.into_iter().filter(|_| new.is_event));
    let named = promises.find(|(is_new, _)| *is_new).map(|(_, name)| name);
    named.or_else(|| new.contract.promise_beyond(&known)).map(String::from)
}

/// The question that a promise of a call raises, if its runs are not held to one.
fn unmodelled(contract: &Contract) -> Option<&'static str> {
    let (effects, has) = (contract.effects, |test: fn(&laneproof_ir::Attrs) -> bool| contract.params.iter().any(test));
    let only_writes = effects.arguments.never_reads && effects.other.never_reads && !effects.other.never_writes;
    let questions = [
        (
            has(|it| it.captures.otherwise.provenance == CapturedProvenance::ToRead),
            "what follows from `captures(read_provenance)`",
        ),
        (has(|it| !it.initializes.is_empty()), "what a callee initializes"),
        (has(|it| it.dead_on_return), "what a callee leaves in memory that it says is dead"),
        (only_writes, "what a callee that only writes leaves as it is"),
    ];
    questions.into_iter().find(|(is_raised, _)| *is_raised).map(|(_, question)| question)
}

/// The first promise that a function makes in `new` and not in `old`, and that is not `known` of something that it does.
fn unfounded(new: Effects, old: Effects, known: Effects, kind: &EventKind) -> Option<&'static str> {
    let (mut known, is_call) = (implied(known), matches!(kind, EventKind::Call(..) | EventKind::SettingErrno));
    known.errno.never_reads |= *kind == EventKind::SettingErrno;
    let lacks = |part: fn(Effects) -> Access| {
        let held = part(known).and(part(old));
        held.and(part(new)) != held
    };
    let is_new = |has: fn(Effects) -> bool| has(new) && !has(old) && !has(known);
    // A volatile access counts as one to memory that only the world sees.
    let is_volatile = matches!(kind, EventKind::Access { is_volatile: true, .. });
    let checks = [
        ("memory", is_call && (lacks(|it| it.other) || lacks(|it| it.errno))),
        ("memory", (is_call || is_volatile) && lacks(|it| it.hidden)),
        ("willreturn", is_new(|it| it.will_return)),
        ("nounwind", is_new(|it| it.never_unwinds)),
        ("nofree", is_new(|it| it.never_frees)),
        ("nosync", is_new(|it| it.never_syncs) && !matches!(kind, EventKind::Raising(..))),
        ("norecurse", is_new(|it| it.never_recurses)),
    ];
    checks.into_iter().find(|(_, is_unfounded)| *is_unfounded).map(|(name, _)| name)
}
