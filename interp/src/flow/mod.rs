//! Runs a function: its blocks in order, each under its path condition, with loops unrolled and callees inlined.

mod blocks;

use crate::Options;
use crate::eval::{Binding, Frame, Machine, Sharing, Side, Step, Sym, require_returned, space_of, with_attributes};
use crate::ops;
use crate::stance::Stance;
use crate::world::World;
use laneproof_ir::{Dialect, Error, Function, Inst, Linkage, Op, Position, Symbol};
use laneproof_term::{Graph, Term};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Each reuse of a value that may be undef copies its terms, which can double them again and again.
pub const MOST_TERMS: usize = 4_000_000;
pub const MOST_CALL_DEPTH: usize = 100;
/// How often a function calls itself where that depends on what is not known.
const MOST_UNDECIDED_CALLS: usize = 3;
/// With more unfinished paths than this, a proof is hopeless.
const MOST_CUTS: usize = 4;

/// Why a function was not run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trouble {
    Unsupported(Error),
    /// It takes more terms than the limit, by this line.
    TooLarge(u32),
    /// Over all inputs it has no end that unrolling reaches, by this line.
    Unbounded(u32),
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Trouble {
        Trouble::Unsupported(error)
    }
}

impl From<Trouble> for Error {
    fn from(trouble: Trouble) -> Error {
        let (line, message) = match trouble {
            Trouble::Unsupported(error) => return error,
            Trouble::TooLarge(line) => (line, "more than the limit of 4,000,000 terms"),
            Trouble::Unbounded(line) => (line, "a loop or recursion with no fixed bound"),
        };
        Error::unsupported(Position { line, column: 1 }, message)
    }
}

/// Where the outermost function went.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// Each block that ran, in order.
    pub blocks: Vec<usize>,
    /// The loops that ran, in callees too: by function and first block.
    pub loops: BTreeSet<(String, usize)>,
    /// The most iterations that any loop made, or the most calls of one function inside itself.
    pub iterations: u32,
    pub steps: usize,
}

/// A finished run.
pub struct Evaluation<'a> {
    pub machine: Machine<'a>,
    pub frame: Frame<'a>,
    pub results: Vec<Vec<Sym>>,
    pub trace: Trace,
}

pub fn evaluate<'a>(
    g: &'a Graph,
    world: &'a World,
    function: &'a Function,
    side: Side,
    options: &'a Options,
) -> Result<Evaluation<'a>, Trouble> {
    if function.vscale.is_none() && function.depends_on_vscale() {
        return Err(Error::unsupported(function.at, "scalable vectors whose length is not chosen").into());
    }
    if !world.is_all_ir && function.has_wide_floats() {
        return Err(Error::unsupported(function.at, "fp128 or x86_fp80 below IR").into());
    }
    let machine = Machine::new(g, world, function, side, options);
    machine.choices.shares.set(world.stance == Stance::ForMatching);
    let args = world.args.iter().map(|lanes| lanes.iter().map(|lane| machine.choices.input(lane)).collect());
    let args = args.map(|lanes| (lanes, Sharing::None)).collect();
    let (steps, callers, trace) = Default::default();
    let runner = Runner { machine: &machine, steps, callers, trace };
    let (frame, results) = runner.run(function, args, None)?;
    let trace = Trace { steps: runner.steps.get(), ..runner.trace.into_inner() };
    Ok(Evaluation { machine, frame, results, trace })
}

struct Runner<'r> {
    machine: &'r Machine<'r>,
    steps: Cell<usize>,
    /// The names of the functions that are running, each with the condition of the path on which it was called.
    callers: RefCell<Vec<(String, Term)>>,
    trace: RefCell<Trace>,
}

impl Runner<'_> {
    fn run<'f>(
        &self,
        function: &'f Function,
        args: Vec<(Vec<Sym>, Sharing)>,
        site: Option<&Inst>,
    ) -> Result<(Frame<'f>, Vec<Vec<Sym>>), Trouble> {
        let (machine, state) = (self.machine, &self.machine.state);
        state.at_line(function.at.line);
        let mut params = Vec::new();
        for (param, (lanes, sharing)) in function.params.iter().zip(args) {
            params.push(Binding::new(with_attributes(machine, lanes, &param.ty, &param.attrs), sharing));
        }
        machine.memory.enter(function, &mut params, site);
        let mut frame = Frame::new(function, params);
        let depth = self.callers.borrow().iter().filter(|caller| caller.0 == function.name).count() as u32;
        self.trace.replace_with(|trace| Trace { iterations: trace.iterations.max(depth), ..std::mem::take(trace) });
        self.callers.borrow_mut().push((function.name.clone(), state.on()));
        let returns = match function.blocks.is_empty() {
            true => (0..function.body.len()).try_for_each(|index| self.execute(&mut frame, index)).map(|()| true)?,
            false => blocks::run(self, &mut frame)?,
        };
        self.callers.borrow_mut().pop();
        state.at_line(function.return_line);
        let result = |output: &laneproof_ir::Output| {
            let ty = function.type_of(&output.value);
            match returns {
                true => {
                    with_attributes(machine, frame.read(&machine.choices, &output.value), ty, &function.result_attrs)
                }
                false => ty.lane_types().into_iter().map(|ty| Sym::poison(machine.g, ty.width())).collect(),
            }
        };
        let results: Vec<Vec<Sym>> = function.results.iter().map(result).collect();
        if returns {
            let at_site = site.and_then(|inst| inst.call.as_ref()).is_some_and(|site| site.effects.never_returns);
            state.hazard(machine.g.truth(function.effects.never_returns || at_site), "a `noreturn` function returns");
            let promised = function.params.iter().zip(&frame.params).filter(|(param, _)| param.attrs.returned);
            promised
                .zip(&results)
                .for_each(|((_, argument), result)| require_returned(machine, &argument.lanes, result));
        }
        state.is_lost.set(state.is_lost.get() || !returns);
        machine.memory.leave(&results.concat(), returns).map_err(|()| Trouble::TooLarge(function.return_line))?;
        Ok((frame, results))
    }

    fn execute(&self, frame: &mut Frame, index: usize) -> Result<(), Trouble> {
        let (machine, inst) = (self.machine, &frame.function.body[index]);
        // Machine code is only ever checked in the default mode.
        let is_in_any_mode = machine.world.environment.is_strict && frame.function.dialect != Dialect::Machine;
        machine.state.at_line(inst.line);
        self.steps.set(self.steps.get() + 1);
        let mut value = match self.definition_of(inst)? {
            Some(callee) => self.inlined(frame, inst, callee)?,
            None if is_in_any_mode && frame.function.rounds_on_hardware(inst) => {
                let at = Position { line: inst.line, column: 1 };
                return Err(Error::unsupported(at, format!("{} under strictfp", inst.op.name())).into());
            }
            None => ops::execute(machine, frame, inst)?,
        };
        if let Some(stand_ins) = &machine.world.stand_ins {
            stand_ins.replace(machine.g, machine.world, &machine.choices, index, &mut value);
        }
        frame.values[index] = Some(value);
        if machine.choices.copied.get() > machine.options.most_copies
            || machine.g.size() > MOST_TERMS + MOST_TERMS / 8 * usize::from(machine.world.is_concrete())
        {
            return Err(Trouble::TooLarge(inst.line));
        }
        Ok(())
    }

    /// Whether a run that has got this far is too long to follow.
    fn is_spent(&self) -> bool {
        self.steps.get() > self.machine.world.most_steps || self.machine.g.size() > MOST_TERMS
    }

    /// Leaves the runs on the path unfinished.
    fn cut(&self) -> Result<(), Trouble> {
        let state = &self.machine.state;
        state.cuts.borrow_mut().push(state.is_reached());
        state.is_lost.set(true);
        let is_hopeless = self.is_spent() || state.cuts.borrow().len() > MOST_CUTS;
        if is_hopeless && !self.machine.world.is_concrete() {
            return Err(Trouble::Unbounded(state.moment.get().line));
        }
        Ok(())
    }

    /// The body that a call runs, if the module has it.
    fn definition_of(&self, inst: &Inst) -> Result<Option<&Arc<Function>>, Error> {
        let name = inst.symbol.as_ref().filter(|_| inst.op == Op::Call);
        match name.and_then(|name| self.machine.function.symbols.get(name)) {
            Some(Symbol::Function(callee)) if matches!(callee.linkage, Linkage::External | Linkage::Local) => {
                callee.body.as_ref().map(|body| body.as_ref().map_err(Error::clone)).transpose()
            }
            _ => Ok(None),
        }
    }

    fn inlined(&self, frame: &Frame, inst: &Inst, callee: &Function) -> Result<Binding, Trouble> {
        let (machine, state) = (self.machine, &self.machine.state);
        if inst.args.len() != callee.params.len() {
            return Err(machine.unsupported(format!("a call of @{}, which has other parameters", callee.name)).into());
        }
        let convention = inst.call.as_ref().map_or("", |call| &call.convention);
        state.hazard(machine.g.truth(convention != callee.convention), "the callee has another calling convention");
        let (mut args, step) = (ops::operands(machine, frame, inst), Step::new(machine, frame.function, inst));
        let is_too_deep = {
            let callers = self.callers.borrow();
            let mut paths: Vec<Term> = callers.iter().filter(|it| it.0 == callee.name).map(|it| it.1).collect();
            paths.dedup();
            callers.len() > MOST_CALL_DEPTH || paths.len() > MOST_UNDECIDED_CALLS
        };
        if !state.is_lost.get() && (is_too_deep || self.is_spent()) {
            self.cut()?;
        }
        if state.is_lost.get() {
            let lanes = inst.ty.lane_types().into_iter().map(|ty| Sym::poison(machine.g, ty.width()));
            return Ok(Binding::new(lanes.collect(), Sharing::None));
        }
        let stack = machine.memory.stack_height();
        for (param, lanes) in callee.params.iter().zip(&mut args) {
            if let Some((ty, pointer)) = param.attrs.byval.as_ref().zip(param.ty.element()) {
                lanes[0] = ops::copy_of(&step, lanes[0], space_of(pointer), ty, param.attrs.align);
            }
        }
        let (moment, sharings) = (state.moment.get(), inst.args.iter().map(|it| frame.sharing(it)));
        let (_, results) = self.run(callee, args.into_iter().zip(sharings).collect(), Some(inst))?;
        machine.memory.pop_stack(stack);
        state.moment.set(moment);
        let lanes = ops::with_result_flags(&step, results.concat());
        Ok(Binding::new(with_attributes(machine, lanes, &inst.ty, &inst.result_attrs), Sharing::AmongLanes))
    }
}
