//! The memory of one side: a log of its writes over what the world holds, and the rules for touching it.
//!
//! Aliasing is settled here while the graph is built, wherever it can be: distinct objects, `noalias`, promised
//! metadata and constant offsets from one base never reach the solver.

mod bounds;
mod captures;
mod cover;
mod frames;
mod freeing;
mod initializer;
mod initializes;
mod log;
mod overlap;
mod promises;
mod read;
mod scopes;
mod sight;
mod sites;
mod stack;

pub use bounds::is_misaligned;
pub use log::{Content, Extent, Freeing};
pub use read::Reader;
pub use sight::{Escape, Leaving, Sight, Stage};
pub use sites::Site;
pub use stack::Life;

use crate::eval::{Choices, Moment, State, Sym};
use crate::world::World;
use laneproof_ir::{Aliasing, Function, MemoryClaim};
use laneproof_term::{Graph, Term};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

/// Where an access starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub address: Term,
    pub origin: Term,
    /// The least of the address spaces that share its addresses.
    pub space: u32,
    /// Anything less would have been undefined behaviour.
    pub align: u64,
}

impl Place {
    pub fn plus(self, g: &Graph, offset: u64) -> Place {
        let align = if offset == 0 { self.align } else { self.align.min(1 << offset.trailing_zeros()) };
        let address = if offset == 0 { self.address } else { g.add(self.address, g.like(self.address, offset as i64)) };
        Place { address, align, ..self }
    }

    fn pointer(self) -> Sym {
        Sym { origin: self.origin, ..Sym::plain(self.address) }
    }
}

/// One access, as promises about memory see it.
#[derive(Clone)]
pub struct Touch {
    pub place: Place,
    pub extent: Extent,
    /// Under the path, it happens if this holds.
    pub on: Term,
    pub writes: bool,
    pub aliasing: Option<Arc<Aliasing>>,
    pub claims: Vec<MemoryClaim>,
    pub manner: Manner,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Load,
    VectorLoad,
    /// Volatile or atomic.
    Event,
    Other,
}

impl Touch {
    /// Whether the memory is promised never to change.
    fn is_invariant(&self) -> bool {
        !self.writes && self.claims.iter().any(MemoryClaim::is_about_change)
    }
}

/// What a run does that LangRef gives no plain meaning, by the question that it raises.
#[derive(Default)]
pub struct OpenQuestions {
    /// When it breaks a promise, and whose. No refutation may rest on one of the before side, and no proof may pass one
    /// of the after side in a run in which the before side keeps that promise.
    pub breaches: BTreeMap<(&'static str, String), Term>,
    /// When no refutation may rest on the run. A failure that does not replay may be due to any of these questions.
    pub hedges: BTreeMap<&'static str, Term>,
}

/// An access that was made, and when.
struct Past {
    touch: Touch,
    guard: Term,
    moment: Moment,
}

pub struct Memory<'a> {
    g: &'a Graph,
    world: &'a World,
    /// The outermost function.
    function: &'a Function,
    choices: Rc<Choices<'a>>,
    state: Rc<State<'a>>,
    log: RefCell<log::Log>,
    past: RefCell<Vec<Past>>,
    stack: RefCell<stack::Stack>,
    escapes: RefCell<sight::Escapes>,
    freed: RefCell<freeing::Freed>,
    frames: RefCell<Vec<frames::Frame>>,
    passings: RefCell<Vec<promises::Passing>>,
    sites: RefCell<Vec<Site>>,
    restrictions: RefCell<Vec<sites::Restriction>>,
    unset: RefCell<Vec<initializes::Unset>>,
    /// How many instances of alias scopes there have been.
    instances: Cell<usize>,
    pub open_questions: RefCell<OpenQuestions>,
}

impl<'a> Memory<'a> {
    pub fn new(
        g: &'a Graph,
        world: &'a World,
        function: &'a Function,
        choices: Rc<Choices<'a>>,
        state: Rc<State<'a>>,
    ) -> Self {
        let (log, past, stack, escapes, freed, frames) = Default::default();
        let (passings, sites, restrictions, unset, instances, open_questions) = Default::default();
        Memory {
            g,
            world,
            function,
            choices,
            state,
            log,
            past,
            stack,
            escapes,
            freed,
            frames,
            passings,
            sites,
            restrictions,
            unset,
            instances,
            open_questions,
        }
    }

    fn breach(&self, question: &'static str, whose: &str, when: Term) {
        if when != Term::FALSE {
            self.note(&mut self.open_questions.borrow_mut().breaches, (question, whose.into()), when);
        }
    }

    fn hedge(&self, question: &'static str, when: Term) {
        if when != Term::FALSE {
            self.note(&mut self.open_questions.borrow_mut().hedges, question, when);
        }
    }

    /// Says that one input cannot show every answer to `question`.
    fn raise(&self, question: &'static str) {
        self.note(&mut self.open_questions.borrow_mut().hedges, question, Term::FALSE);
    }

    fn note<K: Ord>(&self, map: &mut BTreeMap<K, Term>, key: K, when: Term) {
        let known = map.entry(key).or_insert(Term::FALSE);
        *known = self.g.or(*known, when);
    }

    /// Where a pointer of an address space points, given that it is aligned.
    pub fn place(&self, pointer: Sym, space: u32, align: u64) -> Place {
        Place { address: pointer.bits, origin: pointer.origin, space: self.world.leader(space), align: align.max(1) }
    }

    /// Requires that the bytes are there to be touched, and notes the access.
    pub fn touch(&self, touch: Touch) {
        let (g, state) = (self.g, &self.state);
        let is_within = match touch.extent {
            Extent::Bytes(bytes) => self.is_within(touch.place.pointer(), touch.place.space, bytes),
            Extent::Unknown(length) => self.is_range_within(touch.place, length),
            Extent::Object => Term::TRUE,
        };
        state.hazard(g.and_not(touch.on, is_within), "the access is outside the object");
        self.require_live(&touch);
        self.remember(touch);
    }

    /// Notes a volatile access, which may go where no object is, and shows its address to the world.
    pub fn touch_volatile(&self, touch: Touch) {
        self.require_in_scope(&touch);
        self.pass(
            touch.place.pointer(),
            laneproof_ir::Access { never_reads: touch.writes, never_writes: !touch.writes },
        );
        self.show_address(touch.place.pointer());
        self.remember(touch);
    }

    /// Each field of `!tbaa.struct` counts as an access of its own besides.
    fn remember(&self, mut touch: Touch) {
        let (guard, moment) = (self.g.and(self.state.is_reached(), touch.on), self.state.moment.get());
        self.initialize(&touch);
        let typed = touch.claims.iter().position(|claim| matches!(claim, MemoryClaim::FieldTypes(_)));
        if let Some(MemoryClaim::FieldTypes(fields)) = typed.map(|index| touch.claims.remove(index)) {
            for (bytes, tag) in fields {
                let (place, extent) = match touch.extent {
                    Extent::Bytes(size) if bytes.start >= size.min(bytes.end) => continue,
                    Extent::Bytes(size) => {
                        (touch.place.plus(self.g, bytes.start), Extent::Bytes(size.min(bytes.end) - bytes.start))
                    }
                    extent => (touch.place, extent),
                };
                let claims = vec![MemoryClaim::FieldTypes(vec![(bytes, tag)])];
                self.past.borrow_mut().push(Past {
                    guard,
                    moment,
                    touch: Touch { place, extent, claims, ..touch.clone() },
                });
            }
        }
        self.past.borrow_mut().push(Past { guard, moment, touch });
    }
}
