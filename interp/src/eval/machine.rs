//! What an operation works with: the side's choices, its state and its memory.

use super::choices::{Choices, Side};
use super::event::{Event, Kind};
use super::state::{Count, State};
use super::value::Sym;
use crate::memory::{Memory, Sight};
use crate::world::World;
use crate::{Contested, Options};
use laneproof_ir::{Effects, Error, Function, Inst, Position, Scalar, Type};
use laneproof_term::{Graph, Term};
use std::cell::RefCell;
use std::rc::Rc;

pub struct Machine<'a> {
    pub g: &'a Graph,
    pub world: &'a World,
    pub options: &'a Options,
    /// The outermost function.
    pub function: &'a Function,
    pub choices: Rc<Choices<'a>>,
    pub state: Rc<State<'a>>,
    pub memory: Memory<'a>,
    pub events: RefCell<Vec<Event>>,
}

impl<'a> Machine<'a> {
    pub fn new(g: &'a Graph, world: &'a World, function: &'a Function, side: Side, options: &'a Options) -> Self {
        let (choices, state) = (Rc::new(Choices::new(g, side)), Rc::new(State::new(g, function.at.line)));
        let memory = Memory::new(g, world, function, Rc::clone(&choices), Rc::clone(&state));
        Machine { g, world, options, function, choices, state, memory, events: RefCell::default() }
    }

    pub fn unsupported(&self, construct: impl Into<String>) -> Error {
        Error::unsupported(Position { line: self.state.moment.get().line, column: 1 }, construct)
    }

    /// Requires that `lane` is neither poison nor undef when `on`, and returns its one value.
    pub fn defined(&self, lane: Sym, on: Term, reason: &'static str) -> Sym {
        let (value, is_not) = self.choices.only_value(lane);
        self.state.hazard(self.g.and(on, is_not), reason);
        value
    }

    /// An event that happens now. It counts once it is [recorded](Machine::record).
    pub fn event(&self, kind: Kind, operands: Vec<(Scalar, Sym)>, effects: Effects, sight: Option<Sight>) -> Event {
        let state = &self.state;
        Event {
            kind,
            moment: state.moment.get(),
            path: state.path.get(),
            on: state.on(),
            goes_on: state.goes_on.get(),
            count: state.count.borrow().clone(),
            operands,
            effects,
            bound: self.memory.bound(),
            site: None,
            arguments: Vec::new(),
            time: self.memory.time(),
            sight,
            writes: None,
        }
    }

    /// Returns how many events came before it.
    pub fn record(&self, event: Event) -> Count {
        let count = event.count.clone();
        self.state.count.borrow_mut().0.iter_mut().for_each(|(number, _)| *number += 1);
        self.events.borrow_mut().push(event);
        count
    }

    /// Whether the other reading of a contested point holds.
    pub fn reads_otherwise(&self, point: Contested) -> bool {
        self.world.contested.borrow_mut().insert(point);
        self.options.other_readings.contains(&point)
    }
}

/// One instruction as it runs.
pub struct Step<'s> {
    pub g: &'s Graph,
    pub machine: &'s Machine<'s>,
    /// The function that has the instruction.
    pub function: &'s Function,
    pub inst: &'s Inst,
    /// The lane types of the first operand and of the result, or of its first member.
    pub from: Scalar,
    pub to: Scalar,
    /// Inside a constrained intrinsic: the number of the rounding mode.
    pub rounding: Option<Term>,
}

impl<'s> Step<'s> {
    pub fn new(machine: &'s Machine<'s>, function: &'s Function, inst: &'s Inst) -> Self {
        let first_lane = |ty: &Type| ty.element().or_else(|| ty.lane_types().first().copied()).unwrap_or(Scalar::BOOL);
        let from = inst.args.first().map_or(Scalar::BOOL, |arg| first_lane(function.type_of(arg)));
        Step { g: machine.g, machine, function, inst, from, to: first_lane(&inst.ty), rounding: None }
    }

    pub fn type_of(&self, operand: usize) -> &Type {
        self.function.type_of(&self.inst.args[operand])
    }

    /// The address space of an operand that is a pointer.
    pub fn space_of(&self, operand: usize) -> u32 {
        self.type_of(operand).element().map_or(0, space_of)
    }
}

pub fn space_of(ty: Scalar) -> u32 {
    if let Scalar::Pointer { space, .. } = ty { space } else { 0 }
}
