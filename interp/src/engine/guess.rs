//! Terms in place of the choices of the before side.

use laneproof_term::{Graph, Rewrites, Roles, Term};
use rustc_hash::FxHashMap;

/// A term without before-side choices for each of them. That of a once-per-run choice has no per-use choices.
pub type Guess = FxHashMap<Term, Term>;

/// `term` under `guess`. A choice that it does not mention takes its fallback.
pub fn instantiate(g: &Graph, term: Term, guess: &Guess) -> Term {
    let value = |var| guess.get(&var).copied().unwrap_or_else(|| g.var(var).expect("it is a variable").fallback);
    g.substitute(term, Roles::BEFORE, &mut Rewrites::default(), value)
}
