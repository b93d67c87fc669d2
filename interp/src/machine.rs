//! Runs a function on terms. This file keeps track of uses, choices and undefined behaviour; `ops` gives each
//! operation its meaning.

use crate::ops::memory::Memory;
use crate::term::{Graph, Prim, Rewrites, Role, Roles, Term, Var};
use crate::world::{Argument, ORIGIN_BITS, Others, World};
use crate::{Contested, Options};
use laneproof_ir::{Dialect, Error, Function, Lane, Operand, Position, Result, Scalar, Target};
use std::cell::{Cell, RefCell};
use std::ops::Range;

/// Each reuse of a value that may be undef copies its terms, which can double them again and again.
const MOST_TERMS: usize = 4_000_000;
pub const TOO_LARGE: &str = "more than the limit of 4,000,000 terms";

/// One lane of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sym {
    pub bits: Term,
    pub poison: Term,
    /// Which pointer argument a pointer came from. In other lanes it is false.
    pub origin: Term,
}

impl Sym {
    pub fn new(bits: Term, poison: Term) -> Sym {
        Sym { bits, poison, origin: Term::FALSE }
    }

    pub fn plain(bits: Term) -> Sym {
        Sym::new(bits, Term::FALSE)
    }

    pub fn map(self, mut change: impl FnMut(Term) -> Term) -> Sym {
        Sym { bits: change(self.bits), poison: change(self.poison), origin: change(self.origin) }
    }

    pub fn terms(self) -> [Term; 3] {
        [self.bits, self.poison, self.origin]
    }
}

/// The lanes of a parameter or instruction.
pub(crate) struct Held {
    pub lanes: Vec<Sym>,
    /// Whether lanes share per-use choices, so that a use of one is a use of all.
    pub entangled: bool,
    /// Whether all uses share those choices.
    pub is_shared: bool,
    used: Vec<Cell<bool>>,
}

impl Held {
    pub fn new(lanes: Vec<Sym>, entangled: bool) -> Held {
        Held { used: vec![Cell::new(false); lanes.len()], lanes, entangled, is_shared: false }
    }
}

/// A condition under which a run has undefined behaviour.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hazard {
    pub condition: Term,
    pub line: u32,
    pub reason: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Before,
    After,
}

pub(crate) struct Machine<'a> {
    pub g: &'a Graph,
    pub world: &'a World,
    pub function: &'a Function,
    pub options: &'a Options,
    pub side: Side,
    pub target: Option<&'static Target>,
    pub big_endian: bool,
    /// The target, while operations run as on its hardware.
    pub hardware: Cell<Option<&'static Target>>,
    /// The operands of the lane at hand.
    operands: RefCell<Vec<Term>>,
    settled: RefCell<Rewrites>,
    pub line: Cell<u32>,
    pub params: Vec<Held>,
    pub values: Vec<Held>,
    pub results: Vec<Vec<Sym>>,
    pub hazards: RefCell<Vec<Hazard>>,
    pub memory: RefCell<Memory>,
}

/// The target of a check on `functions`: the given one, which must have their operations, or the implied one.
pub(crate) fn target_of(functions: &[&Function], options: &Options) -> Result<Option<&'static Target>> {
    let Some(target) = options.target.or_else(|| Target::implied_by(functions)) else { return Ok(None) };
    match functions.iter().flat_map(|function| &function.body).find(|inst| !target.has(inst.op)) {
        Some(inst) => {
            let at = Position { line: inst.line, column: 1 };
            Err(Error::invalid(at, format!("the target {} has no operation {}", target.name, inst.op.name())))
        }
        None => Ok(Some(target)),
    }
}

impl<'a> Machine<'a> {
    /// Runs `function`, which is one of `both`.
    pub fn run(
        g: &'a Graph,
        world: &'a World,
        function: &'a Function,
        both: &[&Function],
        side: Side,
        options: &'a Options,
    ) -> Result<Machine<'a>> {
        let target = target_of(both, options)?;
        let in_layout = both.iter().find_map(|function| function.layout.big_endian());
        let is_lowered = (side == Side::After || world.narrowed) && !options.after_is_language;
        let on_hardware = function.dialect == Dialect::Machine || is_lowered;
        let mut machine = Machine {
            g,
            world,
            function,
            options,
            side,
            target,
            big_endian: options.target.map(|target| target.big_endian).or(in_layout).unwrap_or(false),
            hardware: Cell::new(target.filter(|_| on_hardware)),
            operands: RefCell::default(),
            settled: RefCell::default(),
            line: Cell::new(function.at.line),
            params: Vec::new(),
            values: Vec::new(),
            results: Vec::new(),
            hazards: RefCell::default(),
            memory: RefCell::default(),
        };
        for (param, lanes) in function.params.iter().zip(&world.args) {
            let lanes = lanes.iter().map(|lane| machine.argument(lane)).collect();
            let lanes = machine.with_attributes(lanes, &param.ty, &param.attrs);
            machine.params.push(Held::new(lanes, false));
        }
        for inst in &function.body {
            machine.line.set(inst.line);
            let value = machine.execute(inst)?;
            machine.values.push(value);
            if g.size() > MOST_TERMS {
                return Err(machine.unsupported(TOO_LARGE));
            }
        }
        machine.line.set(function.return_line);
        machine.results = machine.returned();
        machine.check_address_spaces()?;
        Ok(machine)
    }

    pub fn unsupported(&self, construct: impl Into<String>) -> Error {
        Error::unsupported(Position { line: self.line.get(), column: 1 }, construct)
    }

    /// One use of a lane of an argument, or of a byte that memory starts with.
    pub fn argument(&self, argument: &Argument) -> Sym {
        let (g, first) = (self.g, argument.bits);
        let origin = argument.pointer.map_or(Term::FALSE, |index| g.word(ORIGIN_BITS, index as u64 + 1));
        if argument.undef == Term::FALSE {
            return Sym { bits: first, poison: argument.poison, origin };
        }
        let pick = |set| match g.reads(first, Roles::CHOICES) {
            true => self.undef(g.width(first)),
            false => g.fresh_like(Var { role: self.role(true), fallback: first, set }),
        };
        let picked = match &argument.others {
            Others::Anything => pick(None),
            Others::Unknown(set) => pick(Some(*set)),
            Others::Listed(is_listed, others) => {
                let listed = others.iter().fold(first, |earlier, other| g.ite(self.undef(1), *other, earlier));
                g.ite(*is_listed, listed, pick(None))
            }
        };
        Sym { bits: g.ite(argument.undef, picked, first), poison: argument.poison, origin }
    }

    pub fn lane(&self, ty: Scalar, lane: &Lane) -> Sym {
        let zero = Sym {
            origin: self.g.word(if ty.is_pointer() { ORIGIN_BITS } else { 1 }, 0),
            ..Sym::plain(self.g.word(ty.width(), 0))
        };
        match lane {
            Lane::Bits(bits) => Sym { bits: self.g.constant(bits), ..zero },
            Lane::Poison => Sym { poison: Term::TRUE, ..zero },
            Lane::Undef if ty.is_pointer() => {
                Sym { bits: self.undef(ty.width()), origin: self.undef(ORIGIN_BITS), ..zero }
            }
            Lane::Undef => Sym::plain(self.undef(ty.width())),
        }
    }

    pub fn held(&self, operand: &Operand) -> Option<&Held> {
        match operand {
            Operand::Param(index) => Some(&self.params[*index]),
            Operand::Inst(index) => Some(&self.values[*index]),
            Operand::Const(_) => None,
        }
    }

    /// One use of a whole operand.
    pub fn read(&self, operand: &Operand) -> Vec<Sym> {
        self.read_lanes(operand, 0..self.function.type_of(operand).lane_count())
    }

    /// One use of some lanes. The first use has the value's own per-use choices, and later ones get new ones.
    pub fn read_lanes(&self, operand: &Operand, lanes: Range<usize>) -> Vec<Sym> {
        let Some(held) = self.held(operand) else {
            let constant = operand.constant().expect("only constants are not held");
            let types = if constant.ty.element().is_some() { Vec::new() } else { constant.ty.lane_types() };
            let ty = |index: usize| constant.ty.element().unwrap_or_else(|| types[index]);
            return lanes.map(|index| self.lane(ty(index), &constant.lanes[index])).collect();
        };
        if held.is_shared {
            return held.lanes[lanes].to_vec();
        }
        let all_used = held.entangled && !lanes.is_empty() && held.used[0].replace(true);
        let mut copies = Rewrites::default();
        let lane = |index: usize| match held.lanes[index] {
            lane if all_used || !held.entangled && held.used[index].replace(true) => self.reused(lane, &mut copies),
            lane => lane,
        };
        lanes.map(lane).collect()
    }

    /// Another use of `lane`, which shares its choices with the lanes that went through the same `copies`.
    pub fn reused(&self, lane: Sym, copies: &mut Rewrites) -> Sym {
        let copy = |var| self.g.fresh_like(self.g.var(var).expect("only variables are substituted"));
        lane.map(|term| self.g.substitute(term, Roles::PER_USE, copies, copy))
    }

    fn role(&self, per_use: bool) -> Role {
        match (self.side, per_use) {
            (Side::Before, false) => Role::BeforeOnce,
            (Side::Before, true) => Role::BeforePerUse,
            (Side::After, false) => Role::AfterOnce,
            (Side::After, true) => Role::AfterPerUse,
        }
    }

    /// Bits that each use picks afresh.
    pub fn undef(&self, width: u32) -> Term {
        self.g.fresh(self.role(true), width)
    }

    /// What `freeze` does: picks a value for poison, and makes per-use choices once.
    pub fn frozen(&self, lane: Sym, pins: &mut Rewrites) -> Sym {
        let g = self.g;
        let pin = |var| {
            let var = g.var(var).expect("only variables are substituted");
            g.fresh_like(Var {
                role: if var.role == Role::BeforePerUse { Role::BeforeOnce } else { Role::AfterOnce },
                ..var
            })
        };
        let lane = lane.map(|term| g.substitute(term, Roles::PER_USE, pins, pin));
        let any_if_poison = |value| g.ite(lane.poison, g.fresh(self.role(false), g.width(value)), value);
        let origin = if lane.origin == Term::FALSE { Term::FALSE } else { any_if_poison(lane.origin) };
        Sym { bits: any_if_poison(lane.bits), poison: Term::FALSE, origin }
    }

    /// Requires that `lane` is neither poison nor undef when `on`, and returns its one value.
    pub fn defined(&self, lane: Sym, on: Term, reason: &'static str) -> Sym {
        let g = self.g;
        let mut done = Rewrites::default();
        let settled = lane.map(|term| g.settled(term, Roles::PER_USE, &mut done));
        let is_undef = |term| g.var(term).is_some() && g.reads(term, Roles::PER_USE);
        let varies = match g.operands(lane.bits, Prim::Ite) {
            _ if lane.bits == settled.bits => Term::FALSE,
            _ if is_undef(lane.bits) => Term::TRUE,
            Some([guard, free, value])
                if is_undef(free) && value == settled.bits && !g.reads(guard, Roles::PER_USE) =>
            {
                guard
            }
            _ => g.ne(lane.bits, settled.bits),
        };
        self.hazard(g.and(on, g.or(lane.poison, varies)), reason);
        Sym { poison: Term::FALSE, ..settled }
    }

    /// Notes the operands of the lane at hand, for [`Machine::choice`].
    pub fn taint_by(&self, operands: &[Term]) {
        operands.clone_into(&mut self.operands.borrow_mut());
    }

    /// A free truth value in an FP operation: chosen once a run. Where an undef operand comes out as another value,
    /// the before side chooses anew, or not even `x * 1.0` could become `x`.
    pub fn choice(&self) -> Term {
        if self.side == Side::Before { self.granted(1) } else { self.g.fresh(Role::AfterOnce, 1) }
    }

    /// Bits that the before side picks, whichever side this is.
    pub fn granted(&self, width: u32) -> Term {
        let (g, settled) = (self.g, &mut *self.settled.borrow_mut());
        let operands = self.operands.borrow();
        let varying = operands.iter().filter(|operand| g.reads(**operand, Roles::PER_USE));
        let differs = g.any(varying.map(|operand| g.ne(*operand, g.settled(*operand, Roles::PER_USE, settled))));
        let once = g.fresh(Role::BeforeOnce, width);
        if differs == Term::FALSE {
            return once;
        }
        g.apply(Prim::Choice, width, &[differs, g.fresh(Role::BeforePerUse, width), once])
    }

    /// A choice that the hardware makes in a way that is not confirmed.
    pub fn doubt(&self, question: &'static str) -> Term {
        if self.side == Side::Before {
            return self.choice();
        }
        self.world.doubts.borrow_mut().insert(question);
        if self.world.generous { self.granted(1) } else { self.choice() }
    }

    /// Whether the other reading of a contested point holds.
    pub fn reads_otherwise(&self, point: Contested) -> bool {
        self.world.contested.borrow_mut().insert(point);
        self.options.other_readings.contains(&point)
    }

    pub fn hazard(&self, condition: Term, reason: &'static str) {
        if condition != Term::FALSE {
            self.hazards.borrow_mut().push(Hazard { condition, line: self.line.get(), reason });
        }
    }

    pub fn pick(&self, condition: Term, a: Sym, b: Sym) -> Sym {
        let pick = |a, b| if a == b { a } else { self.g.ite(condition, a, b) };
        Sym { bits: pick(a.bits, b.bits), poison: pick(a.poison, b.poison), origin: pick(a.origin, b.origin) }
    }

    pub fn poisoned(&self, lane: Sym, condition: Term) -> Sym {
        Sym { poison: self.g.or(lane.poison, condition), ..lane }
    }

    /// A lane of `bits` that is poison if any of `sources` is.
    pub fn made_from(&self, bits: Term, sources: &[Sym]) -> Sym {
        Sym::new(bits, self.g.any(sources.iter().map(|source| source.poison)))
    }
}
