//! Guesses the before side's choices from the after side's terms. A wrong guess costs time, never soundness.

use super::guess::Guess;
use super::sets::Picks;
use laneproof_term::{FloatOp, Graph, Prim, Rewrites, Role, Roles, Term};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) const STYLES: usize = 3;
/// Aiming visits pairs of terms, so it is cut off at this many per term.
const AIMS_PER_TERM: usize = 8;

pub(super) fn guess(g: &Graph, pairs: &[(Term, Term)], holds: Term, style: usize) -> Guess {
    if !g.reads(holds, Roles::BEFORE) {
        return Guess::default();
    }
    let (before, after): (Vec<Term>, Vec<Term>) = pairs.iter().copied().unzip();
    let before = g.walk_values(&before, |term| g.reads(term, Roles::BEFORE));
    let after = g.walk_values(&after, |term| g.reads(term, Roles::AFTER));
    let mut search = Search {
        g,
        pieces: FxHashMap::default(),
        paired: FxHashSet::default(),
        fuel: 64 + AIMS_PER_TERM * before.len(),
    };
    let are_alike = |(a, b): &&(Term, Term)| style < 2 && g.node(*a).skeleton == g.node(*b).skeleton;
    pairs.iter().filter(are_alike).for_each(|(a, b)| search.pair(*a, *b));
    if style == 0 {
        search.pair_alike(&before, &after, false);
    }
    pairs.iter().for_each(|(before, after)| search.aim(*before, *after, style < 2));
    search.pair_alike(&before, &after, true);
    search.resolve(&before, &Picks::of(g, holds), style)
}

struct Search<'g> {
    g: &'g Graph,
    /// For a choice, terms for its bits from some position upward. They may mention other choices.
    pieces: FxHashMap<Term, Vec<(u32, Term)>>,
    paired: FxHashSet<Term>,
    fuel: usize,
}

impl Search<'_> {
    fn assign(&mut self, var: Term, low: u32, value: Term) {
        let (g, pieces) = (self.g, self.pieces.entry(var).or_default());
        if pieces.iter().all(|(start, piece)| low >= start + g.width(*piece) || *start >= low + g.width(value)) {
            pieces.push((low, value));
        }
    }

    /// Gives the choices of `before` those in the same places of `after`, which has the same skeleton.
    fn pair(&mut self, before: Term, after: Term) {
        let mut pending = vec![(before, after)];
        while let Some((before, after)) = pending.pop() {
            let (ours, theirs) = (self.g.node(before), self.g.node(after));
            if !self.g.reads(before, Roles::BEFORE) || ours.width != theirs.width || !self.paired.insert(before) {
                continue;
            }
            if self.g.var(before).is_some() {
                self.assign(before, 0, after);
            }
            match (ours.prim, ours.args()) {
                (Prim::Choice, &[_, per_use, once]) => pending.extend([(per_use, after), (once, after)]),
                (_, args) => pending.extend(args.iter().copied().zip(theirs.args().iter().copied()).rev()),
            }
        }
    }

    /// Pairs terms of one skeleton, the largest first. Unless `leaves`, a lone use of an argument is left for later.
    fn pair_alike(&mut self, before: &[Term], after: &[Term], leaves: bool) {
        let g = self.g;
        let mut alike: FxHashMap<u32, (usize, Vec<Term>)> = FxHashMap::default();
        after.iter().rev().for_each(|term| alike.entry(g.node(*term).skeleton).or_default().1.push(*term));
        let is_plain = |arg: &Term| g.var(*arg).is_some() || !g.reads(*arg, Roles::BEFORE);
        let is_leaf = |term: Term| g.node(term).prim == Prim::Choice || g.node(term).args().iter().all(is_plain);
        for term in before.iter().rev().filter(|term| leaves || !is_leaf(**term)) {
            if let Some((taken, terms)) = alike.get_mut(&g.node(*term).skeleton).filter(|_| !self.paired.contains(term))
            {
                self.pair(*term, terms[*taken % terms.len()]);
                *taken += 1;
            }
        }
    }

    /// Whether the before side is free to make `term` anything.
    fn is_free(&self, term: Term) -> bool {
        let is_open = |term| {
            self.g.var(term).is_some_and(|var| var.role.is_in(Roles::BEFORE) && var.set.is_none())
                && !self.pieces.contains_key(&term)
        };
        is_open(term) || self.g.operands(term, Prim::Choice).is_some_and(|[_, a, b]| is_open(a) && is_open(b))
    }

    /// If `wanted` negates an operation like that of `term`, the same value with the negation on its operands.
    fn negated_within(&self, term: Term, wanted: Term) -> Option<Term> {
        let g = self.g;
        let node = Some(g.node(g.under_negation(wanted)?)).filter(|node| node.prim == g.node(term).prim)?;
        let mut args = node.args().to_vec();
        let places = match node.prim {
            Prim::Ite | Prim::WithNan(_) => 1..3,
            Prim::Float(FloatOp::Mul | FloatOp::Div, ..) => {
                let place = args.iter().position(|arg| g.var(*arg).is_some_and(|var| var.role != Role::Input))?;
                place..place + 1
            }
            _ => return None,
        };
        args[places].iter_mut().for_each(|arg| *arg = g.negated(*arg));
        Some(g.apply(node.prim, node.width, &args))
    }

    /// Works down from `before`, choosing so that it comes out as `wanted`. With `by_shape`, equal operations are
    /// matched operand by operand.
    fn aim(&mut self, before: Term, wanted: Term, by_shape: bool) {
        let g = self.g;
        let (mut pending, mut seen) = (vec![(before, 0, wanted)], FxHashSet::default());
        while let Some((term, low, wanted)) = pending.pop() {
            let wanted = self.negated_within(term, wanted).unwrap_or(wanted);
            let (node, other, width) = (g.node(term), g.node(wanted), g.width(wanted));
            let is_open = g.reads(term, Roles::BEFORE) && !self.paired.contains(&term) && low + width <= node.width;
            if !is_open || self.fuel == 0 || !seen.insert((term, low)) {
                continue;
            }
            self.fuel -= 1;
            let (part, is_whole) = (|term| g.extract(term, low, width), width == node.width);
            let same_widths =
                || node.args().iter().map(|arg| g.width(*arg)).eq(other.args().iter().map(|arg| g.width(*arg)));
            let is_alike = is_whole && node.prim == other.prim && same_widths();
            match (node.prim, node.args()) {
                (Prim::Var(_), _) => self.assign(term, low, wanted),
                (Prim::Choice, &[_, per_use, once]) => pending.extend([(per_use, low, wanted), (once, low, wanted)]),
                // Each slice of one choice may have to follow another choice of the after side.
                (Prim::Extract(first), &[a]) if !by_shape => pending.push((a, first + low, wanted)),
                _ if is_whole && node.skeleton == other.skeleton => self.pair(term, wanted),
                (Prim::Ite, &[condition, a, b]) if self.is_free(condition) => {
                    pending.extend([(b, low, wanted), (a, low, wanted), (condition, 0, g.eq(part(a), wanted))]);
                }
                (Prim::Ite | Prim::WithNan(_), &[condition, a, b]) => match *other.args() {
                    // The number goes first: it decides the operands' choices, which the NaN only reads.
                    [theirs, x, y] if is_alike && node.prim != Prim::Ite => {
                        pending.extend([(condition, 0, theirs), (a, 0, x), (b, 0, y)])
                    }
                    [theirs, x, y] if is_alike && by_shape => {
                        pending.extend([(condition, 0, theirs), (b, 0, y), (a, 0, x)])
                    }
                    _ => pending.extend([(b, low, wanted), (a, low, wanted)]),
                },
                (Prim::Concat, &[upper, lower]) if !(is_alike && by_shape) => {
                    let split = g.width(lower).clamp(low, low + width);
                    pending.extend((split > low).then(|| (lower, low, g.extract(wanted, 0, split - low))));
                    let rest = low + width - split;
                    pending.extend(
                        (rest > 0).then(|| (upper, split - g.width(lower), g.extract(wanted, split - low, rest))),
                    );
                }
                (_, args) if is_alike && (by_shape || matches!(node.prim, Prim::Float(..))) => {
                    let mut theirs = other.args().to_vec();
                    let meets =
                        |ours: usize, other: usize| g.node(args[ours]).skeleton == g.node(theirs[other]).skeleton;
                    let inputs = |term| {
                        let mut inputs = g.variables(&[term], Role::Input.set());
                        inputs.retain(|input| g.width(*input) > 1);
                        inputs.sort_unstable();
                        inputs
                    };
                    let reads_alike = |ours: usize, other: usize| inputs(args[ours]) == inputs(theirs[other]);
                    let crosses = |test: &dyn Fn(usize, usize) -> bool| test(0, 1) || test(1, 0);
                    let is_straight = |test: &dyn Fn(usize, usize) -> bool| test(0, 0) || test(1, 1);
                    if node.prim.commutes()
                        && !is_straight(&meets)
                        && (crosses(&meets) || !is_straight(&reads_alike) && crosses(&reads_alike))
                    {
                        theirs.swap(0, 1);
                    }
                    pending.extend(args.iter().zip(theirs).map(|(ours, theirs)| (*ours, 0, theirs)));
                }
                // The low bits of a product come from those of its factors.
                (Prim::Mul, &[a, b]) if low == 0 && other.prim == Prim::Mul => {
                    let (x, y) = (other.args()[0], other.args()[1]);
                    let is_crossed = self.is_free(a) != g.var(x).is_some_and(|var| var.set.is_none());
                    pending.extend(if is_crossed { [(a, 0, y), (b, 0, x)] } else { [(a, 0, x), (b, 0, y)] });
                }
                (Prim::Extract(first), &[a]) => pending.push((a, first + low, wanted)),
                (Prim::SignExtend, &[a]) if low < g.width(a) => {
                    pending.push((a, low, g.extract(wanted, 0, width.min(g.width(a) - low))))
                }
                (Prim::Not, &[a]) => pending.push((a, low, g.not(wanted))),
                (Prim::And | Prim::Or, &[a, b]) => pending.extend([(a, low, wanted), (b, low, wanted)]),
                (Prim::Xor | Prim::Add | Prim::Sub, &[a, b]) if is_whole || node.prim == Prim::Xor => {
                    let has_freedom = |term| g.variables(&[term], Roles::BEFORE).into_iter().any(|it| self.is_free(it));
                    let solves_first =
                        self.is_free(a) || !g.reads(b, Roles::BEFORE) || !self.is_free(b) && has_freedom(a);
                    let (unknown, known) = if solves_first { (a, part(b)) } else { (b, part(a)) };
                    let needed = match node.prim {
                        Prim::Xor => g.xor(wanted, known),
                        Prim::Add => g.sub(wanted, known),
                        _ if solves_first => g.add(wanted, known),
                        _ => g.sub(known, wanted),
                    };
                    pending.push((unknown, low, needed));
                }
                (Prim::Float(..), [a, ..]) if g.width(*a) == node.width => pending.push((*a, low, wanted)),
                _ => {}
            }
        }
    }

    /// Puts the pieces together and takes the before side's choices out of them. A cycle is cut at a fallback.
    fn resolve(&self, before: &[Term], picks: &Picks, style: usize) -> Guess {
        let g = self.g;
        let fallback = |var| g.var(var).expect("it is a variable").fallback;
        let whole = |var: Term| {
            self.pieces.get(&var).into_iter().flatten().fold(fallback(var), |bits, (low, piece)| {
                let (high, width) = (low + g.width(*piece), g.width(var));
                let (under, over) = (
                    (*low > 0).then(|| g.extract(bits, 0, *low)),
                    (high < width).then(|| g.extract(bits, high, width - high)),
                );
                g.join([under, Some(*piece), over].into_iter().flatten())
            })
        };
        let (mut guess, mut entered) = (Guess::default(), FxHashSet::default());
        let (mut done, mut settled) = (Rewrites::default(), Rewrites::default());
        let mut pending: Vec<Term> = before.iter().rev().copied().filter(|term| g.var(*term).is_some()).collect();
        while let Some(&var) = pending.last() {
            let value = whole(var);
            if entered.insert(var) {
                let inner = g.walk(&[value], |term| g.reads(term, Roles::BEFORE) && !done.contains_key(&term));
                pending.extend(inner.into_iter().filter(|term| g.var(*term).is_some() && !entered.contains(term)));
                continue;
            }
            pending.pop();
            if !guess.contains_key(&var) {
                let value = g.substitute(value, Roles::BEFORE, &mut done, |var| {
                    guess.get(&var).copied().unwrap_or_else(|| fallback(var))
                });
                let is_once = g.var(var).is_some_and(|var| var.role == Role::BeforeOnce);
                let value = if is_once { g.settled(value, Roles::PER_USE, &mut settled) } else { value };
                guess.insert(var, picks.member_near(var, value, style));
            }
        }
        guess
    }
}
