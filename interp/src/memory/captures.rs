//! What `captures` promises of the outermost function's pointers.

use super::{Escape, Memory};
use crate::eval::{Side, Sym};
use laneproof_ir::{Attrs, Captured, CapturedAddress, CapturedProvenance};
use laneproof_term::Term;

impl Memory<'_> {
    /// Whether a pointer is captured shows in what a function does, so it is enough that either side plainly keeps it.
    pub(super) fn check_captures(&self, index: usize, root: usize, attrs: &Attrs, results: &[Sym]) {
        let (g, world, roots) = (self.g, self.world, &self.world.roots);
        let is_based = |own: usize| g.truth(roots.lineage(own).any(|it| it == root));
        let is_returned = g.any(results.iter().map(|lane| roots.ask(g, lane.origin, is_based)));
        let worst = self.worst_escape(root);
        let allows = |captured: Captured, escape: Escape| match escape {
            Escape::WhetherNull => captured.address >= CapturedAddress::WhetherNull,
            Escape::Address => captured.address == CapturedAddress::Whole,
            Escape::Kept | Escape::AsNumber => {
                captured.address == CapturedAddress::Whole && captured.provenance == CapturedProvenance::Whole
            }
        };
        let [by_return, otherwise] = [attrs.captures.by_return, attrs.captures.otherwise];
        let returned_too_much = g.and(is_returned, g.truth(!allows(by_return, Escape::Kept)));
        let is_stored = self.is_stored_away(root) && otherwise.provenance == CapturedProvenance::No;
        if self.choices.side == Side::Before {
            let keeps_too_much = worst.is_some_and(|escape| escape == Escape::Kept && !allows(otherwise, escape));
            world.distrust(g.or(returned_too_much, g.truth(keeps_too_much)), "what follows from a broken `captures`");
            let escapes =
                [("returned", is_returned), ("escapes", g.word(8, worst.map_or(0, |escape| escape as u64 + 1)))];
            world.broken.borrow_mut().extend(escapes.map(|(name, term)| ((name, index), term)));
            return;
        }
        let (old, broken) = (world.promised.1[index].captures, world.broken.borrow());
        let is_weaker = |new: Captured, old: Captured| new.address >= old.address && new.provenance >= old.provenance;
        let level = broken.get(&("escapes", index)).and_then(|term| g.as_word(*term)).unwrap_or(u64::MAX);
        let all = [Escape::WhetherNull, Escape::Address, Escape::Kept, Escape::AsNumber];
        let least = all.into_iter().filter(|escape| (*escape as u64) < level && Some(*escape) <= worst).max();
        let returns_too_much =
            returned_too_much != Term::FALSE && broken.get(&("returned", index)) != Some(&Term::FALSE);
        if !is_weaker(otherwise, old.otherwise) && least.is_some_and(|escape| !allows(otherwise, escape))
            || !is_weaker(by_return, old.by_return) && returns_too_much
        {
            world.gain("captures");
        }
        // The before side's promise does not cover a way out that only the after side has.
        let is_newly_stored = is_stored && level <= Escape::Kept as u64;
        let is_newly_returned = broken.get(&("returned", index)) == Some(&Term::FALSE);
        let when = g.or(g.truth(is_newly_stored), g.and(g.truth(is_newly_returned), returned_too_much));
        if when != Term::FALSE {
            self.breach("what follows from a broken `captures`", "", g.and(self.state.is_reached(), when));
        }
    }
}
