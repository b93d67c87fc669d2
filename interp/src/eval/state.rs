//! Where a run is, and the undefined behaviour that it has met.

use super::path::{Path, Paths};
use laneproof_term::{Graph, Term};
use std::cell::{Cell, RefCell};

/// A place in a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    pub line: u32,
    /// Of the innermost loop, from 1.
    pub iteration: Option<u32>,
}

/// A condition under which a run that gets there has undefined behaviour.
#[derive(Clone, Copy, Debug)]
pub struct Hazard {
    pub guard: Term,
    pub condition: Term,
    pub moment: Moment,
    pub reason: &'static str,
}

impl Hazard {
    pub fn happens(&self, g: &Graph) -> Term {
        g.and(self.guard, self.condition)
    }
}

/// How many events a run has had: each possible number, with the condition on the path under which it is that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count(pub Vec<(u32, Term)>);

impl Count {
    pub fn pick(g: &Graph, condition: Term, a: &Count, b: &Count) -> Count {
        if a == b {
            return a.clone();
        }
        let mut numbers: Vec<u32> = a.0.iter().chain(&b.0).map(|(number, _)| *number).collect();
        numbers.sort_unstable();
        numbers.dedup();
        Count(numbers.into_iter().map(|number| (number, g.ite(condition, a.is(number), b.is(number)))).collect())
    }

    pub fn is(&self, number: u32) -> Term {
        self.0.iter().find(|(own, _)| *own == number).map_or(Term::FALSE, |(_, when)| *when)
    }

    /// What `answer` says for the number that it is.
    pub fn select<T>(&self, mut answer: impl FnMut(u32) -> T, pick: impl Fn(Term, T, T) -> T) -> T {
        let first = answer(self.0[0].0);
        self.0[1..].iter().fold(first, |other, (number, when)| pick(*when, answer(*number), other))
    }
}

pub struct State<'a> {
    g: &'a Graph,
    pub moment: Cell<Moment>,
    pub paths: RefCell<Paths>,
    pub path: Cell<Path>,
    pub count: RefCell<Count>,
    /// Whether every call so far has returned.
    pub goes_on: Cell<Term>,
    /// Every run on the path has had undefined behaviour.
    pub is_lost: Cell<bool>,
    pub hazards: RefCell<Vec<Hazard>>,
    /// The conditions under which the run was not followed to its end.
    pub cuts: RefCell<Vec<Term>>,
}

impl<'a> State<'a> {
    pub fn new(g: &'a Graph, line: u32) -> Self {
        State {
            g,
            moment: Cell::new(Moment { line, iteration: None }),
            paths: RefCell::default(),
            path: Cell::new(Path::ALWAYS),
            count: RefCell::new(Count(vec![(0, Term::TRUE)])),
            goes_on: Cell::new(Term::TRUE),
            is_lost: Cell::new(false),
            hazards: RefCell::default(),
            cuts: RefCell::default(),
        }
    }

    pub fn at_line(&self, line: u32) {
        self.moment.set(Moment { line, ..self.moment.get() });
    }

    /// The condition of the path.
    pub fn on(&self) -> Term {
        self.paths.borrow().condition(self.path.get())
    }

    /// Whether a run gets here.
    pub fn is_reached(&self) -> Term {
        self.g.and(self.goes_on.get(), self.on())
    }

    pub fn hazard(&self, condition: Term, reason: &'static str) {
        if condition != Term::FALSE {
            self.is_lost.set(self.is_lost.get() || condition == Term::TRUE);
            self.hazard_at(self.moment.get(), self.is_reached(), condition, reason);
        }
    }

    /// A hazard of something that was done earlier, under `guard`.
    pub fn hazard_at(&self, moment: Moment, guard: Term, condition: Term, reason: &'static str) {
        if self.g.and(guard, condition) != Term::FALSE {
            self.hazards.borrow_mut().push(Hazard { guard, condition, moment, reason });
        }
    }
}
