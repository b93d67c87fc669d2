//! What [stand-ins](crate::world::StandIns) add to a problem: a lemma for each, and a note of where each is used.

use super::obligation::{Obligation, Subject, refines};
use crate::eval::{Machine, Side};
use crate::world::{Partner, Replaced, Site, StandIns};
use laneproof_term::{Graph, Rewrites, Role, Roles, Term};
use rustc_hash::{FxHashMap, FxHashSet};

/// The stand-ins that each obligation uses.
pub(crate) type Uses = Vec<Vec<(Side, Site)>>;

fn used(g: &Graph, stand_ins: &StandIns, term: Term) -> Vec<(Side, Site)> {
    let markers = stand_ins.markers.borrow();
    g.variables(&[term], Role::Input.set()).iter().filter_map(|var| markers.get(var)).copied().collect()
}

/// One for each lane that was replaced. `after` is the after side, which has run.
pub(super) fn lemmas_of(after: &Machine, stand_ins: &StandIns) -> Vec<Obligation> {
    let (g, replaced, definitions) = (after.g, stand_ins.replaced.borrow(), stand_ins.definitions.borrow());
    let partners: FxHashMap<Site, Partner> = replaced.iter().map(|it| (it.site, it.partner)).collect();
    let lemma = |Replaced { site, partner, lane, stand_in }: &Replaced| {
        let definition = if let Partner::Lane { site, .. } = partner { definitions.get(site) } else { None };
        // The stand-in must be able to be what the lane is, whatever the before side chooses.
        let covers = definition.map_or(Term::TRUE, |it| {
            let varies = stand_in.undef == Term::FALSE && g.reads(it.bits, Roles::PER_USE);
            let is_free =
                !varies && it.origin == Term::FALSE && !it.terms().into_iter().any(|term| g.reads(term, Roles::BEFORE));
            g.and(g.truth(is_free), if stand_in.poison == Term::FALSE { g.not(it.poison) } else { Term::TRUE })
        });
        let is_made_from_it = used(g, stand_ins, lane.poison).iter().any(|(_, site)| partners[site] == *partner);
        let theirs = definition.copied().filter(|_| !is_made_from_it).unwrap_or_else(|| after.choices.input(stand_in));
        let mut lemma = refines(after, Subject::Lemma(*site), Term::TRUE, [*lane, theirs], false);
        lemma.holds = g.and(lemma.holds, covers);
        lemma
    };
    replaced.iter().map(lemma).collect()
}

/// Takes the markers out, and the excuses that could make a choice otherwise than a lemma does.
pub(super) fn without_markers(
    g: &Graph,
    stand_ins: &StandIns,
    excuses: &mut Vec<Term>,
    [obligations, lemmas]: [&mut Vec<Obligation>; 2],
) -> Uses {
    let claims: Vec<Term> = lemmas.iter().map(|lemma| lemma.holds).collect();
    let chosen: FxHashSet<Term> = g.variables(&claims, Role::BeforeOnce.set()).into_iter().collect();
    excuses.retain(|excuse| !g.variables(&[*excuse], Role::BeforeOnce.set()).iter().any(|var| chosen.contains(var)));
    let mut done: Rewrites = stand_ins.markers.borrow().keys().map(|marker| (*marker, Term::FALSE)).collect();
    let mut plain = |term: Term| g.rewrite(term, Role::Input.set(), &mut done, |_, _, _| None);
    let in_excuses = used(g, stand_ins, g.any(excuses.iter().copied()));
    excuses.iter_mut().for_each(|excuse| *excuse = plain(*excuse));
    let unmarked = |obligation: &mut Obligation| {
        let mut uses = [obligation.holds, obligation.before.poison].map(|term| used(g, stand_ins, term)).concat();
        uses.extend(in_excuses.iter().filter(|_| matches!(obligation.subject, Subject::Hazard(_))));
        obligation.holds = plain(obligation.holds);
        (obligation.before, obligation.after) = (obligation.before.map(&mut plain), obligation.after.map(&mut plain));
        uses
    };
    obligations.iter_mut().chain(lemmas).map(unmarked).collect()
}
