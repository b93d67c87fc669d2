//! Refinement by plain enumeration. It takes from laneproof only what one operation gives for constant operands.
//!
//! A value is the set of what a use of it can see. `freeze` splits a run into one for each thing that it can pick.

use laneproof_interp::{Input, Options, run};
use laneproof_ir::{Attrs, Bits, Constant, Exit, Function, Inst, Lane, Op, Operand, Type};
use rustc_hash::{FxHashMap, FxHashSet};

const MOST_COMBINATIONS: usize = 512;

/// Lanes, none of them undef.
pub type Seen = Vec<Lane>;
pub type Set = FxHashSet<Seen>;

pub enum Stop {
    Undefined,
    /// There are too many choices, or an operation has some of its own.
    OutOfReach,
}

pub fn combinations<T: Clone>(choices: &[Vec<T>]) -> Result<Vec<Vec<T>>, Stop> {
    choices.iter().try_fold(vec![Vec::new()], |so_far, next| {
        let longer = so_far
            .iter()
            .flat_map(|start| next.iter().map(move |item| [&start[..], std::slice::from_ref(item)].concat()));
        Some(longer.collect::<Vec<_>>()).filter(|all| all.len() <= MOST_COMBINATIONS).ok_or(Stop::OutOfReach)
    })
}

pub fn every_value(width: u32) -> Vec<Lane> {
    (0..1 << width.min(10)).map(|value| Lane::Bits(Bits::new(width, value))).collect()
}

/// `lanes` with any value in place of each that is `open`.
fn filled(ty: &Type, lanes: &[Lane], open: &Lane) -> Result<Vec<Seen>, Stop> {
    let choices = |(lane, ty): (&Lane, laneproof_ir::Scalar)| {
        if lane == open { every_value(ty.width()) } else { vec![lane.clone()] }
    };
    combinations(&lanes.iter().zip(ty.lane_types()).map(choices).collect::<Vec<_>>())
}

pub struct Reference<'f> {
    function: &'f Function,
    known: FxHashMap<(usize, Vec<Seen>), Option<Seen>>,
}

/// One run so far.
#[derive(Clone)]
struct State {
    params: Vec<Set>,
    values: FxHashMap<usize, Set>,
}

impl<'f> Reference<'f> {
    pub fn new(function: &'f Function) -> Self {
        Reference { function, known: FxHashMap::default() }
    }

    /// The result of each run.
    pub fn results(&mut self, args: &[Set]) -> Result<Vec<Set>, Stop> {
        let params =
            self.function.params.iter().zip(args).map(|(param, set)| promised(&param.ty, &param.attrs, set.clone()));
        let start = State { params: params.collect::<Result<_, _>>()?, values: FxHashMap::default() };
        self.finish(0, 0, start)
    }

    /// Goes on from an instruction of a block.
    fn finish(&mut self, block: usize, first: usize, mut state: State) -> Result<Vec<Set>, Stop> {
        let function = self.function;
        for index in first..function.blocks.get(block).map_or(function.body.len(), |block| block.end) {
            let inst = &function.body[index];
            if inst.op == Op::Freeze {
                let (mut picks, mut results) = (Set::default(), Vec::new());
                for seen in state.set(&inst.args[0])? {
                    picks.extend(filled(&inst.ty, &seen, &Lane::Poison)?);
                }
                for pick in picks {
                    state.values.insert(index, Set::from_iter([pick]));
                    results.extend(self.finish(block, index + 1, state.clone())?);
                    (results.len() <= MOST_COMBINATIONS).then_some(()).ok_or(Stop::OutOfReach)?;
                }
                return Ok(results);
            }
            if inst.op != Op::Phi {
                let value = self.value(index, &state)?;
                state.values.insert(index, value);
            }
        }
        let next = match function.blocks.get(block).map(|block| &block.exit) {
            None | Some(Exit::Return) => {
                let result = state.set(&function.results[0].value)?;
                return Ok(vec![promised(&function.result_type(), &function.result_attrs, result)?]);
            }
            Some(Exit::Jump(target)) => *target,
            Some(Exit::Branch { condition, if_true, if_false }) => {
                match Vec::from_iter(state.set(condition)?).concat()[..] {
                    [Lane::Bits(ref bit)] => *if bit.is_zero() { if_false } else { if_true },
                    _ => return Err(Stop::Undefined),
                }
            }
            Some(_) => return Err(Stop::OutOfReach),
        };
        for index in function.instructions_of(next).filter(|index| function.body[*index].op == Op::Phi) {
            let phi = &function.body[index];
            let value = state.set(&phi.args[phi.incoming.iter().position(|from| *from == block).unwrap()])?;
            state.values.insert(index, value);
        }
        self.finish(next, function.instructions_of(next).start, state)
    }

    fn value(&mut self, index: usize, state: &State) -> Result<Set, Stop> {
        let (function, inst) = (self.function, &self.function.body[index]);
        let operand = |(place, arg): (usize, &Operand)| match arg.constant() {
            Some(mask) if inst.op == Op::ShuffleVector && place == 2 => Ok(vec![mask.lanes.to_vec()]),
            _ => {
                let attrs = inst.arg_attrs.get(place).cloned().unwrap_or_default();
                Ok(Vec::from_iter(promised(function.type_of(arg), &attrs, state.set(arg)?)?))
            }
        };
        let mut set = Set::default();
        for picks in combinations(&inst.args.iter().enumerate().map(operand).collect::<Result<Vec<_>, _>>()?)? {
            let key = (index, picks);
            if !self.known.contains_key(&key) {
                let constant = |(arg, lanes): (&Operand, &Seen)| {
                    Constant::new(function.type_of(arg).clone(), lanes.clone()).into()
                };
                let mut alone = inst.clone();
                alone.args = inst.args.iter().zip(&key.1).map(constant).collect();
                self.known.insert(key.clone(), computed(alone)?);
            }
            set.insert(self.known[&key].clone().ok_or(Stop::Undefined)?);
        }
        promised(&inst.ty, &inst.result_attrs, set)
    }
}

impl State {
    fn set(&self, operand: &Operand) -> Result<Set, Stop> {
        Ok(match operand {
            Operand::Param(index) => self.params[*index].clone(),
            Operand::Inst(index) => self.values[index].clone(),
            Operand::Const(constant) => Set::from_iter(filled(&constant.ty, &constant.lanes, &Lane::Undef)?),
        })
    }
}

/// What an instruction on constants gives; `None` for undefined behaviour.
fn computed(inst: Inst) -> Result<Option<Seen>, Stop> {
    let mut function = Function::new("one");
    function.body.push(inst);
    let done = run(&function, &Input::default(), &Options::default()).map_err(|_| Stop::OutOfReach)?;
    let lane = |shown: &laneproof_interp::Shown| match &shown.bits {
        Some(bits) => Ok(Lane::Bits(bits.clone())),
        None if shown.text == "poison" => Ok(Lane::Poison),
        None => Err(Stop::OutOfReach),
    };
    done.undefined.is_none().then(|| done.values[0].iter().map(lane).collect()).transpose()
}

fn promised(ty: &Type, attrs: &Attrs, set: Set) -> Result<Set, Stop> {
    if *attrs == Attrs::default() {
        return Ok(set);
    }
    let checked = |seen: Seen| {
        let mut copy = Inst::new(Op::Copy, ty.clone(), vec![Constant::new(ty.clone(), seen).into()]);
        copy.result_attrs = attrs.clone();
        computed(copy)?.ok_or(Stop::Undefined)
    };
    let set: Set = set.into_iter().map(checked).collect::<Result<_, _>>()?;
    if attrs.noundef && set.len() > 1 { Err(Stop::Undefined) } else { Ok(set) }
}

/// Whether the second refines the first on these arguments. `None` if that is out of reach.
pub fn refines([before, after]: &mut [Reference; 2], args: &[Set]) -> Option<bool> {
    let allows = |old: &Seen, new: &Seen| old.iter().zip(new).all(|(old, new)| *old == Lane::Poison || old == new);
    let contains = |old: &Set, new: &Set| new.iter().all(|new| old.iter().any(|old| allows(old, new)));
    match (before.results(args), after.results(args)) {
        (Err(Stop::Undefined), _) => Some(true),
        (Err(Stop::OutOfReach), _) | (_, Err(Stop::OutOfReach)) => None,
        (_, Err(Stop::Undefined)) => Some(false),
        (Ok(old), Ok(new)) => Some(new.iter().all(|new| old.iter().any(|old| contains(old, new)))),
    }
}
