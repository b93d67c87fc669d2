//! The memory of one side: a log of its writes over what the world holds, and the rules for touching it.
//!
//! Aliasing is settled here while the graph is built, wherever it can be: distinct objects, `noalias`, promised
//! metadata and constant offsets from one base never reach the solver.

mod bounds;
mod initial;
mod initializer;
mod log;
mod overlap;
mod promises;
mod read;
mod sight;
mod stack;

pub use bounds::is_misaligned;
pub use log::{Content, Extent};
pub use read::Reader;
pub use sight::{Escape, Sight};
pub use stack::Life;

use crate::eval::{Choices, Moment, State, Sym};
use crate::world::World;
use laneproof_ir::{Aliasing, Function};
use laneproof_term::{Graph, Term};
use std::cell::RefCell;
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
    /// The memory is promised never to change.
    pub is_invariant: bool,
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
    promises: RefCell<promises::Promises>,
}

impl<'a> Memory<'a> {
    pub fn new(
        g: &'a Graph,
        world: &'a World,
        function: &'a Function,
        choices: Rc<Choices<'a>>,
        state: Rc<State<'a>>,
    ) -> Self {
        let (log, past, stack, escapes, promises) = Default::default();
        Memory { g, world, function, choices, state, log, past, stack, escapes, promises }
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
        self.past.borrow_mut().push(Past {
            guard: g.and(state.is_reached(), touch.on),
            moment: state.moment.get(),
            touch,
        });
    }
}
