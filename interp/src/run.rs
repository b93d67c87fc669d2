//! The reference interpreter: runs a function on one input.

use crate::engine::{Exists, exists};
use crate::eval::{Event, EventKind, Machine, Side, Sym};
use crate::flow::evaluate;
use crate::input::locate;
use crate::memory::{Extent, Place, Reader};
use crate::show::{possible_values, show};
use crate::stance::Stance;
use crate::world::{Inputs, Wanted, World};
use crate::{Input, Options, Shown};
use laneproof_ir::{Bits, Function, Result, Scalar, Type};
use laneproof_term::{Graph, Term};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// How many bytes of one write, or behind one pointer of an event, are shown.
const MOST_BYTES: u64 = 1 << 16;
const MOST_BYTES_BEHIND: u64 = 256;
const BYTE: Wanted = Wanted { bytes: 1, ty: Scalar::Int(8) };

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Undefined {
    pub line: u32,
    /// Of the innermost loop, from 1.
    pub iteration: Option<u32>,
    pub reason: &'static str,
    /// False if it takes certain choices, such as an undef divisor being zero.
    pub is_certain: bool,
}

impl fmt::Display for Undefined {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let iteration = self.iteration.map(|iteration| format!(" in iteration {iteration}")).unwrap_or_default();
        write!(f, "undefined behaviour at line {}{iteration}: {}", self.line, self.reason)
    }
}

/// A call of an unknown function, or a volatile access.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Happening {
    pub line: u32,
    /// Such as `a call of @f`.
    pub what: String,
    pub is_call: bool,
    pub callee: Option<Arc<str>>,
    /// The lanes of all arguments. A `byval` argument is its bytes; an access has its pointer, its size and its values.
    pub operands: Vec<Shown>,
    /// For each of them that is a pointer: the first bytes from there on that it can see, `None` where one is free.
    pub behind: Vec<Vec<Option<u8>>>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The lanes of each parameter, of each instruction when it last ran (none if it never did), and of each result.
    pub params: Vec<Vec<Shown>>,
    pub values: Vec<Vec<Shown>>,
    pub results: Vec<Vec<Shown>>,
    /// The bytes that changed, each with its object and offset, in order.
    pub memory: Vec<(usize, u64, Shown)>,
    /// The first undefined behaviour. What comes after its line means nothing.
    pub undefined: Option<Undefined>,
    /// The blocks that ran, in order, and the most iterations that a loop made.
    pub path: Vec<usize>,
    pub iterations: u32,
    pub events: Vec<Happening>,
    /// A call did not return, so there are no results.
    pub has_stopped: bool,
    /// It was past a limit on steps or on call depth, or its way depends on choices, before it ended.
    pub is_unfinished: bool,
}

/// Interprets `function`: as the target of `options` runs it, or else with every freedom of the language.
pub fn run(function: &Function, input: &Input, options: &Options) -> Result<Run> {
    let function = &*input.fixing(function)?;
    run_side(function, &[function], Side::After, input, options)
}

pub(crate) fn run_side(
    function: &Function,
    both: &[&Function],
    side: Side,
    input: &Input,
    options: &Options,
) -> Result<Run> {
    let g = &Graph::new(true);
    let world = &World::new(g, both, options, Stance::ForProof, Inputs::One(input))?;
    let run = evaluate(g, world, function, side, options)?;
    let (machine, state) = (&run.machine, &run.machine.state);
    let lanes = |lanes: &[Sym], ty: &Type| {
        lanes.iter().zip(ty.lane_types()).map(|(lane, ty)| show(g, world, *lane, ty)).collect()
    };
    let hazard = state.hazards.take().into_iter().find(|hazard| matches!(exists(g, hazard.happens(g)), Exists::Yes(_)));
    let values = function.body.iter().zip(&run.frame.values);
    let results = function.results.iter().zip(&run.results);
    let events = machine.events.borrow();
    let happens = |event: &&Event| {
        let is_atomic = matches!(event.kind, EventKind::Access { is_volatile: false, .. });
        !is_atomic && g.and(event.on, event.goes_on) != Term::FALSE
    };
    Ok(Run {
        params: function.params.iter().zip(&run.frame.params).map(|(param, it)| lanes(&it.lanes, &param.ty)).collect(),
        values: values
            .map(|(inst, value)| value.as_ref().map_or(Vec::new(), |it| lanes(&it.lanes, &inst.ty)))
            .collect(),
        results: results.map(|(output, held)| lanes(held, function.type_of(&output.value))).collect(),
        memory: changes(machine),
        undefined: hazard.map(|it| Undefined {
            line: it.moment.line,
            iteration: it.moment.iteration,
            reason: it.reason,
            is_certain: it.happens(g) == Term::TRUE,
        }),
        path: run.trace.blocks.clone(),
        iterations: run.trace.iterations,
        events: events.iter().filter(happens).map(|event| happening(machine, event)).collect(),
        has_stopped: state.goes_on.get() == Term::FALSE,
        is_unfinished: !state.cuts.borrow().is_empty(),
    })
}

fn changes(machine: &Machine) -> Vec<(usize, u64, Shown)> {
    let (g, world, memory) = (machine.g, machine.world, &machine.memory);
    let mut places = BTreeMap::new();
    for (place, extent, ..) in memory.written(memory.time()) {
        let lengths = match extent {
            Extent::Bytes(bytes) => vec![bytes],
            Extent::Unknown(length) => possible_values(g, length).iter().map(Bits::saturated).collect(),
            Extent::Object => Vec::new(),
        };
        for start in possible_values(g, place.address) {
            for offset in 0..lengths.iter().copied().max().unwrap_or(0).min(MOST_BYTES) {
                let byte = Place { address: g.constant(&start), ..place }.plus(g, offset);
                let holder = world
                    .given()
                    .zip(g.as_word(byte.address))
                    .and_then(|(it, at)| locate(&it.objects, place.space, at));
                places.extend(holder.map(|holder| (holder, byte)));
            }
        }
    }
    let changed = places.into_iter().filter_map(|((object, offset), place)| {
        let [was, now] =
            [0, memory.time()].map(|time| memory.read(place, BYTE, &mut Reader::new(time, machine.state.path.get())));
        ([was.bits, was.poison] != [now.bits, now.poison]).then(|| (object, offset, show(g, world, now, BYTE.ty)))
    });
    changed.collect()
}

fn happening(machine: &Machine, event: &Event) -> Happening {
    let (g, world, memory) = (machine.g, machine.world, &machine.memory);
    let behind = |(ty, lane): &(Scalar, Sym)| {
        let is_seen = event.sight.as_ref().is_some_and(|sight| memory.sees(sight, lane.origin) == Term::TRUE);
        let (space, count) = (crate::eval::space_of(*ty), MOST_BYTES_BEHIND * u64::from(is_seen && ty.is_pointer()));
        let (place, mut reader) = (memory.place(*lane, space, 1), Reader::new(event.time, event.path));
        let inside = (0..count).take_while(|offset| memory.is_within(*lane, space, offset + 1) == Term::TRUE);
        let bytes = inside.map(|offset| memory.read(place.plus(g, offset), BYTE, &mut reader));
        // The address of a stack object is not that of a real run.
        let is_plain = |byte: &Sym| byte.poison == Term::FALSE && byte.origin == Term::FALSE;
        bytes.map(|byte| g.as_word(byte.bits).filter(|_| is_plain(&byte)).map(|word| word as u8)).collect()
    };
    let callee = if let EventKind::Call(name, _) = &event.kind { Some(name.clone()) } else { None };
    Happening {
        line: event.moment.line,
        what: event.kind.describe(),
        is_call: callee.is_some(),
        callee: callee.flatten(),
        operands: event.operands.iter().map(|(ty, lane)| show(g, world, *lane, *ty)).collect(),
        behind: event.operands.iter().map(behind).collect(),
    }
}

/// Whether a finished run is sure to have no undefined behaviour.
pub(crate) fn is_safe(machine: &Machine) -> bool {
    let (g, state) = (machine.g, &machine.state);
    state.cuts.borrow().is_empty()
        && state.hazards.borrow().iter().all(|it| matches!(exists(g, it.happens(g)), Exists::No))
}

/// What `look` makes of a run that is sure to end with no undefined behaviour.
pub(crate) fn if_defined<T>(
    function: &Function,
    input: &Input,
    options: &Options,
    look: impl FnOnce(&Machine) -> T,
) -> Option<T> {
    let g = &Graph::new(true);
    let world = World::new(g, &[function], options, Stance::ForProof, Inputs::One(input)).ok()?;
    let run = evaluate(g, &world, function, Side::Before, options).ok()?;
    is_safe(&run.machine).then(|| look(&run.machine))
}

pub(crate) fn is_defined(function: &Function, input: &Input, options: &Options) -> bool {
    if_defined(function, input, options, |_| ()).is_some()
}
