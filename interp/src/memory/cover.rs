//! What an access claims of its bytes, an access of the before side must claim of each of them, in the same run.

use super::overlap::Spans;
use super::{Extent, Manner, Memory, Past, Touch};
use crate::world::Kind;
use laneproof_ir::{AccessTag, MemoryClaim};
use laneproof_term::{Role, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

type Offsets = Vec<Range<i128>>;

fn types(touch: &Touch) -> impl Iterator<Item = &AccessTag> {
    let fields = touch.claims.iter().flat_map(|it| if let MemoryClaim::FieldTypes(all) = it { &all[..] } else { &[] });
    touch.aliasing.iter().flat_map(|it| &it.tag).chain(fields.map(|(_, tag)| tag))
}

fn distinct<T: PartialEq>(all: impl Iterator<Item = T>) -> Vec<T> {
    let mut found = Vec::new();
    all.for_each(|item| found.extend((!found.contains(&item)).then_some(item)));
    found
}

/// `ours` without `theirs`. Both are sorted, with gaps.
fn without(ours: &[Range<i128>], theirs: &[Range<i128>]) -> Offsets {
    let mut rest = Vec::new();
    for span in ours {
        let mut start = span.start;
        let after = &theirs[theirs.partition_point(|other| other.end <= span.start)..];
        for other in after.iter().take_while(|other| other.start < span.end) {
            rest.push(start..other.start);
            start = other.end;
        }
        rest.push(start..span.end);
    }
    rest.retain(|span| !span.is_empty());
    rest
}

impl Memory<'_> {
    /// When an access of this side claims more than `before` does, each with the question that this raises.
    pub fn claims_beyond(&self, before: &Memory) -> Vec<(Term, &'static str)> {
        let (g, roots, ours, theirs) = (self.g, &self.world.roots, self.past.borrow(), before.past.borrow());
        let may_be = |access: &Past, test: &dyn Fn(usize) -> bool| {
            roots.candidates(g, access.touch.place.origin).into_iter().any(test)
        };
        let mut found = Vec::new();
        // Another thread may have the byte, or it may not be there to be written.
        let stores = ours.iter().filter(|it| it.touch.writes && may_be(it, &|root| !before.is_writable(root)));
        let unwritten = self.uncovered(stores, theirs.iter().filter(|it| it.touch.writes), None);
        found.push((unwritten, "whether the after side may store to bytes that the before side leaves alone"));
        // No other function touches a stack object while it is private, and nothing changes a constant.
        let is_shared = |root| !matches!(roots.kind(root), Kind::Stack | Kind::Constant);
        let claims = |it: &&Past| !it.touch.claims.is_empty() || types(&it.touch).next().is_some();
        let claiming: Vec<&Past> = ours.iter().filter(claims).filter(|it| may_be(it, &is_shared)).collect();
        let kinds = [
            (MemoryClaim::Invariant, "whether the after side may add `!invariant.load`"),
            (MemoryClaim::InvariantGroup, "whether the after side may add `!invariant.group`"),
            (MemoryClaim::NotClobbered, "whether the after side may add `!amdgpu.noclobber`"),
        ];
        for (claim, question) in kinds {
            let has = |access: &&Past| access.touch.claims.contains(&claim);
            found.push((
                self.uncovered(claiming.iter().copied().filter(has), theirs.iter().filter(has), None),
                question,
            ));
        }
        let is_parallel = |touch: &Touch| touch.claims.iter().any(|it| matches!(it, MemoryClaim::Parallel(_)));
        let parallel = ours.iter().filter(|it| is_parallel(&it.touch));
        found.push((
            self.beyond(parallel, &theirs, &is_parallel),
            "whether the after side may add `!llvm.access.group`",
        ));
        let stated =
            if claiming.is_empty() { Vec::new() } else { distinct(theirs.iter().flat_map(|it| types(&it.touch))) };
        for tag in distinct(claiming.iter().flat_map(|it| types(&it.touch))) {
            let stronger: Vec<_> = stated.iter().copied().filter(|old| old.implies(tag)).collect();
            let tagged = claiming.iter().copied().filter(|it| types(&it.touch).any(|own| own == tag));
            let when = self.beyond(tagged, &theirs, &|touch| types(touch).any(|old| stronger.contains(&old)));
            found.push((when, "whether the after side may add `!tbaa`"));
        }
        found
    }

    /// When the metadata of the call `site` keeps it from an access, and nothing keeps one of `mates` from those bytes.
    pub fn scopes_beyond(&self, site: usize, before: &Memory, mates: &[usize]) -> Term {
        let (sites, ours, theirs) = (self.sites(), self.past.borrow(), before.past.borrow());
        let (own, Some(sight)) = (&sites[site], &sites[site].sight) else { return Term::FALSE };
        let may_conflict = |access: &&Past| {
            (access.touch.writes || !own.contract.effects.everywhere().never_writes)
                && self.sees(sight, access.touch.place.origin) != Term::FALSE
        };
        let claimed = self.apart_from_site(&ours, site, false).into_iter().filter(may_conflict);
        self.uncovered(claimed, mates.iter().flat_map(|mate| before.apart_from_site(&theirs, *mate, true)), None)
    }

    /// For a claim that only orders accesses. A vector load may have it for lanes that the before side does not touch,
    /// whose values it cannot use.
    fn beyond<'p>(
        &self,
        ours: impl Iterator<Item = &'p Past>,
        theirs: &'p [Past],
        has: &dyn Fn(&Touch) -> bool,
    ) -> Term {
        let mut ours = ours.peekable();
        if ours.peek().is_none() {
            return Term::FALSE;
        }
        let (with, lacking): (Vec<&Past>, Vec<&Past>) = theirs.iter().partition(|it| has(&it.touch));
        let may_have_spare_lanes = with.iter().any(|it| it.guard == Term::TRUE) || !self.function.loops().is_empty();
        let (vectors, exact): (Vec<&Past>, Vec<&Past>) =
            ours.partition(|it| it.touch.manner == Manner::VectorLoad && may_have_spare_lanes);
        let in_vectors = self.uncovered(vectors.into_iter(), with.iter().copied(), Some(lacking));
        self.g.or(self.uncovered(exact.into_iter(), with.into_iter(), None), in_vectors)
    }

    /// When one of `ours` touches a byte that none of `theirs` does; if they are given, a byte of those `among`.
    fn uncovered<'p>(
        &self,
        ours: impl Iterator<Item = &'p Past>,
        theirs: impl Iterator<Item = &'p Past>,
        among: Option<Vec<&'p Past>>,
    ) -> Term {
        let (g, ours) = (self.g, self.spans(ours, |_| ()));
        if ours.is_empty() || among.as_ref().is_some_and(Vec::is_empty) {
            return Term::FALSE;
        }
        let (theirs, among) = (self.spans(theirs, |_| ()), among.map(|it| self.spans(it.into_iter(), |_| ())));
        let mut alike: FxHashMap<_, Vec<&Spans>> = FxHashMap::default();
        theirs.iter().for_each(|spans| alike.entry((spans.start(), spans.first.guard)).or_default().push(spans));
        g.any(ours.iter().map(|own| {
            let sure = [own.first.guard, Term::TRUE].into_iter().flat_map(|guard| alike.get(&(own.start(), guard)));
            let rest = sure.flatten().fold(own.offsets.clone(), |rest, other| without(&rest, &other.offsets));
            if rest.is_empty() {
                return Term::FALSE;
            }
            let covering = Some(self.near(own, &theirs)).filter(|it| !it.is_empty());
            let covering =
                covering.unwrap_or_else(|| theirs.iter().filter(|it| it.start().0 == own.start().0).collect());
            let among = among.as_ref().map(|all| self.near(own, all));
            g.and(own.first.guard, self.has_a_gap(own, &rest, &covering, among.as_deref()))
        }))
    }

    /// Those of `all` that may be based on a root of `own`.
    fn near<'s, 'p>(&self, own: &Spans, all: &'s [Spans<'p>]) -> Vec<&'s Spans<'p>> {
        let roots = &self.world.roots;
        let objects =
            |it: &Spans| roots.candidates(self.g, it.first.touch.place.origin).into_iter().map(|it| roots.eldest(it));
        let ours: FxHashSet<usize> = objects(own).collect();
        laneproof_term::limit::spend(all.len() as u32);
        let is_near = |other: &&Spans| {
            let has_one_base = other.start() == own.start();
            has_one_base || other.start().0 == own.start().0 && objects(other).any(|root| ours.contains(&root))
        };
        all.iter().filter(is_near).collect()
    }

    /// Whether some byte of `rest`, which is a part of `own`, is in none of `covering`, and in one of `among`.
    fn has_a_gap(&self, own: &Spans, rest: &[Range<i128>], covering: &[&Spans], among: Option<&[&Spans]>) -> Term {
        let (g, others) = (self.g, || covering.iter().chain(among.unwrap_or_default()));
        let is_gap = |holds: &dyn Fn(&Spans) -> Term| {
            let is_in = |all: &[&Spans]| g.any(all.iter().map(|other| g.and(other.first.guard, holds(other))));
            g.and_not(among.map_or(Term::TRUE, is_in), is_in(covering))
        };
        if others().all(|other| other.start() == own.start()) {
            // Between two ends of accesses, all bytes fare alike.
            let has = |all: &[Range<i128>], at: i128| {
                all.get(all.partition_point(|span| span.end <= at)).is_some_and(|span| span.start <= at)
            };
            let ends = others().flat_map(|other| &other.offsets).chain(rest).flat_map(|span| [span.start, span.end]);
            return g.any(ends.filter(|at| has(rest, *at)).map(|at| is_gap(&|other| g.truth(has(&other.offsets, at)))));
        }
        let width = g.width(own.first.touch.place.address);
        let is_within = |address: Term, spans: &Spans, offsets: &[Range<i128>]| {
            if g.width(spans.first.touch.place.address) != width {
                return Term::FALSE;
            }
            laneproof_term::limit::spend(offsets.len() as u32);
            g.any(self.pieces(spans, offsets).into_iter().map(|(start, length)| g.ult(g.sub(address, start), length)))
        };
        let probe = |(start, length): (Term, Term)| {
            let offset = g.fresh(Role::AfterOnce, width);
            let address = g.add(start, offset);
            g.and(g.ult(offset, length), is_gap(&|other| is_within(address, other, &other.offsets)))
        };
        g.any(self.pieces(own, rest).into_iter().map(probe))
    }
}

impl Spans<'_> {
    /// What its offsets count from: an address space and a base. Accesses of an unknown length have only that too.
    fn start(&self) -> (u32, Term, Option<Term>) {
        let length = if let Extent::Unknown(length) = self.first.touch.extent { Some(length) } else { None };
        (self.first.touch.place.space, self.base, length)
    }
}
