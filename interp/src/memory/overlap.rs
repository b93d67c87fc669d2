//! The promises that two accesses do not overlap: `noalias`, `!tbaa`, alias scopes and `!invariant.load`.

use super::log::{Extent, Group, split};
use super::{Memory, Past, Place, Touch};
use crate::eval::{Moment, Side};
use crate::world::Kind;
use laneproof_ir::{Aliasing, Overlap, word_mask};
use laneproof_term::Term;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Pairs of groups of accesses, or of their spans, that one function may have to compare.
const MOST_PAIRS: usize = 4_000_000;

const INVARIANT: &str = "what a load that is promised invariant may assume";

/// The accesses of one kind at constant offsets from one base.
pub(super) struct Spans<'p> {
    pub first: &'p Past,
    pub base: Term,
    /// Sorted, and with gaps between them.
    pub offsets: Vec<Range<i128>>,
}

fn merged(mut spans: Vec<Range<i128>>) -> Vec<Range<i128>> {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, last| {
        let joins = next.start <= last.end;
        last.end = if joins { last.end.max(next.end) } else { last.end };
        joins
    });
    spans
}

impl Memory<'_> {
    /// Whether no write of `group` can reach a read at `place` without undefined behaviour.
    pub(super) fn are_apart(&self, group: &Group, place: Place, aliasing: Option<&Aliasing>) -> bool {
        let (g, world, roots) = (self.g, self.world, &self.world.roots);
        if world.overlap(group.space, place.space) == Overlap::Never {
            return true;
        }
        let is_unreached =
            |root: usize| (roots.kind(root) == Kind::Stack || self.is_restricted(root)) && !self.has_escaped(root);
        let differ = |ours: usize, theirs: usize| {
            let (ours, theirs) = (roots.eldest(ours), roots.eldest(theirs));
            let is_shut_out = |own: usize, other: usize| match roots.kind(other) {
                Kind::Anywhere | Kind::Later => is_unreached(own),
                _ => self.is_restricted(own),
            };
            ours != theirs
                && (roots.kind(ours) == Kind::Constant
                    || roots.get(ours).differs_from(&roots.get(theirs))
                    || is_shut_out(ours, theirs)
                    || is_shut_out(theirs, ours))
        };
        let by_objects = || match (g.as_word(place.origin), g.as_word(group.origin)) {
            (Some(ours), Some(theirs)) => differ(ours as usize, theirs as usize),
            _ => {
                let theirs = roots.candidates(g, group.origin);
                roots.candidates(g, place.origin).iter().all(|ours| theirs.iter().all(|theirs| differ(*ours, *theirs)))
            }
        };
        let by_promise = || aliasing.zip(group.aliasing.as_ref()).is_some_and(|(ours, theirs)| ours.excludes(theirs));
        (world.shortcuts || world.is_concrete()) && (by_objects() || by_promise())
    }

    /// Whether pointers of two origins surely point into different objects.
    pub fn are_different_objects(&self, ours: Term, theirs: Term) -> bool {
        let (g, roots) = (self.g, &self.world.roots);
        let eldest = |origin| g.as_word(origin).map(|root| roots.eldest(root as usize));
        eldest(ours).zip(eldest(theirs)).is_some_and(|(a, b)| a != b && roots.get(a).differs_from(&roots.get(b)))
    }

    /// The accesses, with those of one `kind` gathered.
    pub(super) fn spans<'p, K: Eq + std::hash::Hash>(
        &self,
        past: impl Iterator<Item = &'p Past>,
        kind: impl Fn(&'p Touch) -> K,
    ) -> Vec<Spans<'p>> {
        let (mut numbers, mut all): (FxHashMap<_, usize>, Vec<Spans>) = Default::default();
        for access in past {
            let (touch, g) = (&access.touch, self.g);
            let (base, offset) = match touch.extent {
                Extent::Bytes(_) => split(g, touch.place.address),
                Extent::Unknown(_) | Extent::Object => (touch.place.address, 0),
            };
            let (length, bytes) =
                if let Extent::Bytes(bytes) = touch.extent { (None, bytes) } else { (Some(touch.extent), 1) };
            let kind = (kind(touch), length);
            let number = *numbers
                .entry((touch.place.origin, touch.place.space, base, access.guard, kind))
                .or_insert_with(|| {
                    all.push(Spans { first: access, base, offsets: Vec::new() });
                    all.len() - 1
                });
            let spare = 64 - g.width(touch.place.address);
            let start = i128::from((offset << spare) as i64 >> spare);
            all[number].offsets.push(start..start + i128::from(bytes));
        }
        all.iter_mut().for_each(|spans| spans.offsets = merged(std::mem::take(&mut spans.offsets)));
        all
    }

    /// The address and the length of each of those `offsets` of a group.
    pub(super) fn pieces(&self, spans: &Spans, offsets: &[Range<i128>]) -> Vec<(Term, Term)> {
        let (g, width) = (self.g, self.g.width(spans.first.touch.place.address));
        let base = if spans.base == Term::FALSE { g.word(width, 0) } else { spans.base };
        let length = |span: &Range<i128>| match spans.first.touch.extent {
            Extent::Unknown(length) => length,
            Extent::Bytes(_) | Extent::Object => g.word(width, (span.end - span.start) as u64),
        };
        offsets.iter().map(|span| (g.add(base, g.word(width, span.start as u64)), length(span))).collect()
    }

    /// Whether two groups share a byte. `None` if that takes more than `fuel`.
    fn meet(&self, ours: &Spans, theirs: &Spans, fuel: &mut usize) -> Option<Term> {
        let (g, [a, b]) = (self.g, [ours, theirs].map(|spans| &spans.first.touch));
        let width = g.width(a.place.address);
        let base = |spans: &Spans| if spans.base == Term::FALSE { g.word(width, 0) } else { spans.base };
        if matches!((a.extent, b.extent), (Extent::Unknown(_), _) | (_, Extent::Unknown(_))) {
            let starts_in = |a: (Term, Term), b: (Term, Term)| g.ult(g.sub(a.0, b.0), b.1);
            let (ours, theirs) = (self.pieces(ours, &ours.offsets), self.pieces(theirs, &theirs.offsets));
            return Some(
                g.any(ours.iter().flat_map(|a| theirs.iter().map(|b| g.or(starts_in(*a, *b), starts_in(*b, *a))))),
            );
        }
        if ours.base == theirs.base {
            let meets = |span: &Range<i128>| {
                let next = theirs.offsets.get(theirs.offsets.partition_point(|other| other.end <= span.start));
                next.is_some_and(|other| other.start < span.end)
            };
            return Some(g.truth(ours.offsets.iter().any(meets)));
        }
        // One order of the two lets both sides come to the same terms.
        let (ours, theirs) = if ours.base < theirs.base { (ours, theirs) } else { (theirs, ours) };
        *fuel = fuel.checked_sub(ours.offsets.len() * theirs.offsets.len())?;
        let distances =
            ours.offsets.iter().flat_map(|a| theirs.offsets.iter().map(|b| b.start - a.end + 1..b.end - a.start));
        let distance = g.sub(base(ours), base(theirs));
        let is_among = |span: Range<i128>| {
            let length = u64::try_from(span.end - span.start).ok().filter(|length| *length <= word_mask(width));
            length.map_or(Term::TRUE, |length| g.below(g.sub(distance, g.word(width, span.start as u64)), length))
        };
        Some(g.any(merged(distances.collect()).into_iter().map(is_among)))
    }

    /// Makes it undefined behaviour for the accesses from the `first` on to break a promise not to overlap: that of
    /// each `restricted` root, and with `by_metadata` their own. `None` if there are too many.
    pub(super) fn keep_apart(&self, first: usize, restricted: &[usize], by_metadata: bool) -> Option<()> {
        let (g, roots, past) = (self.g, &self.world.roots, self.past.borrow());
        let promises = |access: &Past| access.touch.aliasing.is_some() || access.touch.is_invariant();
        if restricted.is_empty() && !(by_metadata && past[first..].iter().any(promises)) {
            return Some(());
        }
        let mut all = self.spans(past[first..].iter(), |touch| (touch.writes, touch.is_invariant(), &touch.aliasing));
        let mut fuel = MOST_PAIRS;
        // Groups at known addresses then need to look only as far as they reach.
        all.sort_by_key(|spans| (spans.base == Term::FALSE).then(|| spans.offsets[0].start));
        for (index, ours) in all.iter().enumerate() {
            if by_metadata && self.choices.side == Side::Before && ours.first.touch.is_invariant() {
                let may_change = self.may_change_in_events(ours.first.touch.place.origin);
                self.hedge(INVARIANT, g.and(ours.first.guard, may_change));
            }
            let end = ours.offsets.last().filter(|_| ours.base == Term::FALSE).map_or(i128::MAX, |span| span.end);
            for theirs in all[index + 1..].iter().take_while(|theirs| theirs.offsets[0].start < end) {
                fuel = fuel.checked_sub(1)?;
                let [a, b] = [ours, theirs].map(|spans| &spans.first.touch);
                if !(a.writes || b.writes) || a.place.space != b.place.space {
                    continue;
                }
                let differ = |ours, theirs| {
                    let [ours, theirs] = [ours, theirs].map(|root| roots.eldest(root));
                    ours != theirs && roots.get(ours).differs_from(&roots.get(theirs))
                };
                let is_broken = |ours: usize, theirs: usize| {
                    let shuts_out = |own: usize, other: usize, root: &usize| {
                        let may_be_based =
                            matches!(roots.kind(other), Kind::Anywhere | Kind::Later) && self.has_escaped(*root);
                        roots.lineage(own).any(|it| it == *root)
                            && !roots.lineage(other).any(|it| it == *root)
                            && !may_be_based
                    };
                    restricted.iter().any(|root| shuts_out(ours, theirs, root) || shuts_out(theirs, ours, root))
                };
                let when = |test: &dyn Fn(usize, usize) -> bool| {
                    roots.ask(g, a.place.origin, |x| {
                        roots.ask(g, b.place.origin, |y| g.truth(!differ(x, y) && test(x, y)))
                    })
                };
                let are_excluded =
                    by_metadata && a.aliasing.as_ref().zip(b.aliasing.as_ref()).is_some_and(|(a, b)| a.excludes(b));
                let is_invariant =
                    by_metadata && self.choices.side == Side::Before && (a.is_invariant() || b.is_invariant());
                let applies = when(&|x, y| are_excluded || is_broken(x, y));
                if applies == Term::FALSE && !is_invariant {
                    continue;
                }
                let (guard, meet) = (g.and(ours.first.guard, theirs.first.guard), self.meet(ours, theirs, &mut fuel)?);
                let moment: Moment = if a.writes { ours.first.moment } else { theirs.first.moment };
                let reason = if are_excluded {
                    "accesses overlap against their metadata"
                } else {
                    "a noalias pointer is aliased"
                };
                self.state.hazard_at(moment, guard, g.and(applies, meet), reason);
                self.world.distrust(g.all([g.truth(is_invariant), guard, meet]), INVARIANT);
            }
        }
        Some(())
    }
}
