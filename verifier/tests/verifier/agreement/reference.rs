//! Refinement by plain enumeration. It takes from laneproof only what one operation gives for constant operands.
//!
//! A value is the set of what a use of it can see. `freeze` splits a run into one for each thing that it can pick,
//! and so does a float operation with a choice. Memory is a set for each byte.

use laneproof_interp::{Input, Options, run};
use laneproof_ir::{Attrs, Bits, Constant, Exit, Flags, Function, Inst, Lane, Op, Operand, Target, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::collections::BTreeMap;

const MOST_COMBINATIONS: usize = 512;

/// Lanes, none of them undef.
pub type Seen = Vec<Lane>;
pub type Set = FxHashSet<Seen>;

#[derive(Clone)]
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

pub fn number(width: u32, word: u64) -> Lane {
    Lane::Bits(Bits::new(width, word))
}

fn word(lane: &Lane) -> Option<u64> {
    lane.bits().map(Bits::low_word)
}

pub fn every_value(width: u32) -> Result<Vec<Lane>, Stop> {
    (width <= 8).then(|| (0..1 << width).map(|value| number(width, value)).collect()).ok_or(Stop::OutOfReach)
}

/// `lanes` with any value in place of each that is `open`.
fn filled(ty: &Type, lanes: &[Lane], open: &Lane) -> Result<Vec<Seen>, Stop> {
    let choices = |(lane, ty): (&Lane, laneproof_ir::Scalar)| {
        if lane == open { every_value(ty.width()) } else { Ok(vec![lane.clone()]) }
    };
    combinations(&lanes.iter().zip(ty.lane_types()).map(choices).collect::<Result<Vec<_>, _>>()?)
}

/// How a float operation chooses whose operands are partly undef. The language lets the before side choose nearly
/// anew and the after side about alike, so a proof must hold for those, and a refutation for the way between.
#[derive(Clone, Copy, PartialEq)]
pub enum Choosing {
    /// At each use.
    Anew,
    /// Once for each value of the operands.
    ForEachValue,
    /// One sign for all of them, and no payload.
    Alike,
}

pub struct Reference<'f> {
    function: &'f Function,
    /// The hardware that runs the function.
    target: Option<&'static Target>,
    big_endian: bool,
    pub choosing: Choosing,
    known: FxHashMap<(usize, Vec<Seen>), Option<Vec<Seen>>>,
}

/// The arguments, and the bytes by address. A pointer is an address, and the start and the size of its object.
#[derive(Clone, Debug, Default)]
pub struct Start {
    pub args: Vec<Set>,
    pub memory: BTreeMap<u64, Set>,
}

/// One run so far.
#[derive(Clone)]
struct State {
    params: Vec<Set>,
    values: FxHashMap<usize, Set>,
    memory: BTreeMap<u64, Set>,
}

/// The result of a run, and then each byte.
type End = Vec<Set>;

impl<'f> Reference<'f> {
    pub fn new(function: &'f Function, options: &Options, target: Option<&'static Target>) -> Self {
        let big_endian = options.target.is_some_and(|target| target.big_endian);
        Reference { function, target, big_endian, choosing: Choosing::ForEachValue, known: FxHashMap::default() }
    }

    fn ends(&mut self, start: &Start) -> Result<Vec<End>, Stop> {
        let params = self.function.params.iter().zip(&start.args).map(|(param, set)| match param.ty.is_pointer() {
            true => Ok(set.clone()),
            false => promised(&param.ty, &param.attrs, set.clone()),
        });
        let (values, memory) = (FxHashMap::default(), start.memory.clone());
        self.finish(0, 0, State { params: params.collect::<Result<_, _>>()?, values, memory })
    }

    /// Goes on from an instruction of a block.
    fn finish(&mut self, block: usize, first: usize, mut state: State) -> Result<Vec<End>, Stop> {
        let function = self.function;
        for index in first..function.blocks.get(block).map_or(function.body.len(), |block| block.end) {
            let inst = &function.body[index];
            let mut values = match inst.op {
                Op::Phi => continue,
                Op::Freeze => {
                    let picks =
                        state.set(&inst.args[0])?.into_iter().map(|seen| filled(&inst.ty, &seen, &Lane::Poison));
                    let picks = Set::from_iter(picks.collect::<Result<Vec<_>, _>>()?.concat());
                    picks.into_iter().map(|pick| Set::from_iter([pick])).collect()
                }
                Op::Gep | Op::Load | Op::Store => vec![self.access(inst, &mut state)?],
                _ => self.values(index, &state)?,
            };
            if values.len() == 1 {
                state.values.insert(index, values.remove(0));
                continue;
            }
            let mut ends = Vec::new();
            for value in values {
                state.values.insert(index, value);
                ends.extend(self.finish(block, index + 1, state.clone())?);
                (ends.len() <= MOST_COMBINATIONS).then_some(()).ok_or(Stop::OutOfReach)?;
            }
            return Ok(ends);
        }
        let next = match function.blocks.get(block).map(|block| &block.exit) {
            None | Some(Exit::Return) => {
                let result = state.set(&function.results[0].value)?;
                let result = promised(&function.result_type(), &function.result_attrs, result)?;
                return Ok(vec![[result].into_iter().chain(state.memory.into_values()).collect()]);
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

    fn access(&self, inst: &Inst, state: &mut State) -> Result<Set, Stop> {
        let mut pointer = Vec::from_iter(state.set(&inst.args[usize::from(inst.op == Op::Store)])?).concat();
        let [address, start, size] = [0, 1, 2].map(|part| word(&pointer[part]).unwrap());
        if inst.op == Op::Gep {
            pointer[0] = number(64, address.wrapping_add(inst.immediate(1).unwrap()));
            return Ok(Set::from_iter([pointer]));
        }
        let width = if inst.op == Op::Load { &inst.ty } else { self.function.type_of(&inst.args[0]) }.width();
        let mut addresses: Vec<u64> = (0..u64::from(width / 8)).map(|step| address.wrapping_add(step)).collect();
        if addresses.iter().any(|it| it.wrapping_sub(start) >= size) || !address.is_multiple_of(inst.align.max(1)) {
            return Err(Stop::Undefined);
        }
        addresses.sort_by_key(|address| if self.big_endian { !address } else { *address });
        if inst.op == Op::Store {
            let value = state.set(&inst.args[0])?;
            for (place, address) in addresses.into_iter().enumerate() {
                let byte = |seen: &Seen| vec![word(&seen[0]).map_or(Lane::Poison, |all| number(8, all >> (8 * place)))];
                state.memory.insert(address, value.iter().map(byte).collect());
            }
            return Ok(Set::default());
        }
        let bytes: Vec<Vec<Seen>> = addresses.iter().map(|it| state.memory[it].iter().cloned().collect()).collect();
        let joined = |bytes: Vec<Seen>| bytes.iter().rev().try_fold(0, |all, byte| Some(all << 8 | word(&byte[0])?));
        Ok(combinations(&bytes)?
            .into_iter()
            .map(|it| vec![joined(it).map_or(Lane::Poison, |all| number(width, all))])
            .collect())
    }

    /// What the instruction gives, in each run that it splits this one into.
    fn values(&mut self, index: usize, state: &State) -> Result<Vec<Set>, Stop> {
        let (function, inst) = (self.function, &self.function.body[index]);
        let operand = |(place, arg): (usize, &Operand)| match arg.constant() {
            Some(mask) if inst.op == Op::ShuffleVector && place == 2 => Ok(vec![mask.lanes.to_vec()]),
            _ => {
                let attrs = inst.arg_attrs.get(place).cloned().unwrap_or_default();
                Ok(Vec::from_iter(promised(function.type_of(arg), &attrs, state.set(arg)?)?))
            }
        };
        let mut outcomes = Vec::new();
        for picks in combinations(&inst.args.iter().enumerate().map(operand).collect::<Result<Vec<_>, _>>()?)? {
            let key = (index, picks);
            if !self.known.contains_key(&key) {
                let constant = |(arg, lanes): (&Operand, &Seen)| {
                    Constant::new(function.type_of(arg).clone(), lanes.clone()).into()
                };
                let mut alone = inst.clone();
                alone.args = inst.args.iter().zip(&key.1).map(constant).collect();
                self.known.insert(key.clone(), self.outcomes(alone, &key.1)?);
            }
            outcomes.push(self.known[&key].clone().ok_or(Stop::Undefined)?);
        }
        // Each lane of a shuffle is a use of its own.
        if inst.op == Op::ShuffleVector {
            let lane =
                |lane: usize| Vec::from_iter(FxHashSet::from_iter(outcomes.iter().map(|it| it[0][lane].clone())));
            outcomes = combinations(&Vec::from_iter((0..inst.ty.lane_count()).map(lane)))?
                .into_iter()
                .map(|it| vec![it])
                .collect();
        }
        let with_sign = |sign: usize| outcomes.iter().map(|it| it[sign % it.len()].clone()).collect();
        let runs = match self.choosing {
            _ if outcomes.iter().all(|it| it.len() == 1) => vec![outcomes.concat()],
            Choosing::Anew if outcomes.len() > 1 => vec![outcomes.concat()],
            Choosing::Alike if outcomes.len() > 1 => vec![with_sign(0), with_sign(1)],
            _ => combinations(&outcomes)?,
        };
        runs.into_iter().map(|run| promised(&inst.ty, &inst.result_attrs, Set::from_iter(run))).collect()
    }

    /// All that an instruction on constants may give. The choices among halves are written out here.
    fn outcomes(&self, mut inst: Inst, operands: &[Seen]) -> Result<Option<Vec<Seen>>, Stop> {
        if inst.ty.format().is_none() {
            return Ok(computed(inst, None)?.map(|seen| vec![seen]));
        }
        let (ignores_sign, is_nan) = (inst.flags.contains(Flags::NSZ), |half: &u64| half & 0x7fff > 0x7c00);
        let makes_nans = matches!(inst.op, Op::FAdd | Op::FSub | Op::FMul | Op::Minimum | Op::Maximum);
        inst.flags = inst.flags.without(Flags::NSZ);
        // Any hardware gives the number, or some NaN.
        let Some(seen) = computed(inst, self.target.or(Target::parse("aarch64").ok()))? else { return Ok(None) };
        let sizes = match word(&seen[0]) {
            Some(zero) if ignores_sign && zero & 0x7fff == 0 => vec![0],
            Some(nan) if is_nan(&nan) && makes_nans && self.target.is_none() => {
                let nans = operands.iter().filter_map(|seen| word(&seen[0])).filter(is_nan);
                let payloads = nans.flat_map(|nan| [nan & 0x7fff, nan & 0x7fff | 0x200]).filter(|nan| *nan != 0x7e00);
                [0x7e00].into_iter().chain(FxHashSet::from_iter(payloads)).collect()
            }
            _ => return Ok(Some(vec![seen])),
        };
        let signed = sizes.into_iter().flat_map(|size| [size, size | 0x8000]).map(|half| vec![number(16, half)]);
        Ok(Some(signed.collect()))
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
fn computed(mut inst: Inst, target: Option<&'static Target>) -> Result<Option<Seen>, Stop> {
    thread_local! {
        static KNOWN: RefCell<FxHashMap<String, Result<Option<Seen>, Stop>>> = RefCell::default();
    }
    (inst.name, inst.line) = Default::default();
    let operands: Vec<_> = inst.args.iter().filter_map(Operand::constant).map(|it| (&it.ty, &it.lanes)).collect();
    let is_scalar = inst.ty.shape().is_none() && operands.iter().all(|(_, lanes)| lanes.len() == 1);
    // Only these come up again in other pairs.
    if !is_scalar || inst.result_attrs != Attrs::default() || !inst.arg_attrs.is_empty() {
        return interpreted(inst, target);
    }
    let key = format!("{:?}", (inst.op, inst.flags, inst.predicate, &inst.ty, operands, target.map(|it| it.name)));
    KNOWN.with_borrow_mut(|known| known.entry(key).or_insert_with(|| interpreted(inst, target)).clone())
}

fn interpreted(inst: Inst, target: Option<&'static Target>) -> Result<Option<Seen>, Stop> {
    let (mut function, mut options) = (Function::new("one"), Options::default());
    options.target = target;
    function.body.push(inst);
    let done = run(&function, &Input::default(), &options).map_err(|_| Stop::OutOfReach)?;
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
        computed(copy, None)?.ok_or(Stop::Undefined)
    };
    let set: Set = set.into_iter().map(checked).collect::<Result<_, _>>()?;
    if attrs.noundef && set.len() > 1 { Err(Stop::Undefined) } else { Ok(set) }
}

/// Whether the second refines the first from that start. `None` if that is out of reach.
pub fn refines([before, after]: &mut [Reference; 2], start: &Start) -> Option<bool> {
    let allows = |old: &Seen, new: &Seen| old.iter().zip(new).all(|(old, new)| *old == Lane::Poison || old == new);
    let contains = |old: &Set, new: &Set| new.iter().all(|new| old.iter().any(|old| allows(old, new)));
    let covers = |old: &End, new: &End| old.iter().zip(new).all(|(old, new)| contains(old, new));
    match (before.ends(start), after.ends(start)) {
        (Err(Stop::Undefined), _) => Some(true),
        (Err(Stop::OutOfReach), _) | (_, Err(Stop::OutOfReach)) => None,
        (_, Err(Stop::Undefined)) => Some(false),
        (Ok(old), Ok(new)) => Some(new.iter().all(|new| old.iter().any(|old| covers(old, new)))),
    }
}
