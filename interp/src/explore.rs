//! Makes inputs for whole functions: with trip counts around every constant that the code tests, pointers apart and at
//! every short distance from each other, and objects that are just as large as the before side needs.

use crate::eval::Side;
use crate::flow::evaluate;
use crate::random::Random;
use crate::run::is_safe;
use crate::stance::Stance;
use crate::steering::Steering;
use crate::world::{Drawer, Inputs, Plan, PointerSharing, Sketch, Style, World};
use crate::{Input, Object, Options, Value};
use laneproof_ir::{Bits, Dialect, Function, Lane, Op, Operand, Result, Scalar};
use laneproof_term::Graph;
use std::cell::RefCell;
use std::collections::BTreeSet;

/// A constant up to this may be a number of iterations that is worth reaching.
const MOST_COUNT: u64 = 4096;
/// Pointers are tried at each distance up to this many elements, or up to the greatest step of a loop.
const NEAR: u64 = 8;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drawn {
    pub input: Input,
    /// The same, with only what steers the function fixed.
    pub sketch: Sketch,
    /// Whether the before side is sure to end with no undefined behaviour.
    pub is_defined: bool,
    /// It was not followed to its end.
    pub is_unfinished: bool,
    pub iterations: u32,
    pub steps: usize,
    /// How many terms the run took, as a measure of its work.
    pub work: usize,
}

pub struct Explorer<'f> {
    functions: Vec<&'f Function>,
    options: Options,
    steering: Steering,
    counts: Vec<u64>,
    /// The distances between pointers that are tried, in elements, and the sizes that an element may have.
    distances: Vec<u64>,
    units: Vec<u64>,
    /// The greatest count that only the after side compares with, from which its vector code may start, and the
    /// greatest that is quick to reach.
    thresholds: [u64; 2],
    /// The parameters that stores are based on.
    written: BTreeSet<usize>,
    seed: u64,
    round: u64,
    /// Grows while no run ends, and how many in a row have not.
    patience: usize,
    unfinished: u32,
}

fn constants(functions: &[&Function], is_relevant: impl Fn(Op) -> bool) -> BTreeSet<u64> {
    let insts = functions.iter().flat_map(|function| &function.body).filter(|inst| is_relevant(inst.op));
    let scalars = insts
        .flat_map(|inst| &inst.args)
        .filter_map(|arg| arg.constant().filter(|it| it.lanes.len() == 1)?.splat_bits());
    // A mask rounds down to a multiple of its lowest bit.
    let sizes = scalars.flat_map(|bits| [bits.abs().saturated(), 1 << bits.trailing_zeros().min(63)]);
    sizes.filter(|size| (2..=MOST_COUNT).contains(size)).collect()
}

fn written_params(function: &Function) -> BTreeSet<usize> {
    let stores = function.body.iter().filter(|inst| inst.op.writes_memory());
    let mut pending: Vec<&Operand> = stores.filter_map(|inst| inst.args.get(inst.op.places()?.pointer)).collect();
    let (mut seen, mut params) = (BTreeSet::new(), BTreeSet::new());
    while let Some(pointer) = pending.pop() {
        match pointer {
            Operand::Param(index) => _ = params.insert(*index),
            Operand::Inst(index) if seen.insert(*index) && !function.body[*index].op.reads_memory() => {
                pending.extend(function.body[*index].args.iter().filter(|arg| function.type_of(arg).is_pointer()));
            }
            Operand::Inst(_) | Operand::Const(_) => {}
        }
    }
    params
}

impl<'f> Explorer<'f> {
    /// `after` is only looked at, for the trip counts at which it changes course.
    pub fn new(before: &'f Function, after: Option<&'f Function>, options: &Options, seed: u64) -> Self {
        let functions: Vec<&Function> = [before].into_iter().chain(after).collect();
        let mut tested = constants(&functions, |op| matches!(op, Op::ICmp | Op::And | Op::URem | Op::UMax | Op::Add));
        tested.extend([4, 8, 16, 32].into_iter().filter(|_| after.is_none()));
        // Scalable code steps by a multiple of its length, which no constant shows.
        let lanes = functions
            .iter()
            .filter(|it| it.depends_on_vscale())
            .flat_map(|it| &it.body)
            .map(|inst| inst.ty.lane_count() as u64);
        tested.extend(
            lanes
                .max()
                .into_iter()
                .flat_map(|lanes| [lanes, 2 * lanes, 4 * lanes])
                .filter(|it| (2..=MOST_COUNT).contains(it)),
        );
        let around =
            tested.iter().flat_map(|it| [it - 1, *it, it + 1, it + it / 2 + 1, 2 * it - 1, 2 * it, 2 * it + 3]);
        let mut counts: Vec<u64> =
            (0..10).chain(around).chain([67, 131, 257]).collect::<BTreeSet<_>>().into_iter().collect();
        // One long run comes early, so that the main loop is reached however little time there is.
        let longest = tested.iter().rev().find(|it| **it <= 512).map_or(19, |it| 2 * it - 1);
        counts.insert(5, longest);
        let step =
            constants(&functions[functions.len() - 1..], |op| op == Op::Add).into_iter().filter(|it| *it <= 128).max();
        let mut distances: Vec<u64> = (0..=step.unwrap_or(0).max(NEAR)).collect();
        distances.sort_by_key(|distance| !(distance + 1).is_power_of_two() || *distance == 0);
        let accesses = before.body.iter().filter_map(|inst| {
            let ty = inst.op.places()?.value.map_or(&inst.ty, |value| before.type_of(&inst.args[value]));
            Some(u64::from(ty.element()?.width().div_ceil(8)).max(inst.align.min(8)))
        });
        let strides = before.body.iter().filter(|inst| inst.op == Op::Gep && inst.args.len() == 2).filter_map(|inst| {
            Some(
                before
                    .layout
                    .stride(&inst.pointee)
                    .saturating_mul(inst.args[1].constant()?.splat_bits()?.abs().saturated()),
            )
        });
        let units = accesses.chain(strides).filter(|it| (1..=256).contains(it)).collect::<BTreeSet<_>>();
        let [old, all] = [&functions[..1], &functions].map(|sides| constants(sides, |op| op == Op::ICmp));
        let thresholds =
            [MOST_COUNT, 512].map(|most| all.difference(&old).copied().filter(|it| *it <= most).max().unwrap_or(0));
        let units = if units.is_empty() { vec![1] } else { units.into_iter().collect() };
        Explorer {
            steering: Steering::of(before),
            functions,
            options: options.clone(),
            counts,
            distances,
            units,
            seed,
            written: written_params(before),
            thresholds,
            round: 0,
            patience: 1,
            unfinished: 0,
        }
    }

    /// How many instructions a run with about `count` iterations may take. Most that take more never end.
    fn steps_for(&self, count: u64) -> usize {
        let compared = self.functions[0]
            .body
            .iter()
            .filter(|inst| matches!(inst.op, Op::ICmp | Op::Phi))
            .flat_map(|inst| &inst.args);
        let bounds = compared.filter_map(|arg| Some(arg.constant()?.splat_bits()?.abs().saturated()));
        let iterations = 2 * count + bounds.filter(|bound| *bound <= 1 << 17).max().unwrap_or(0) + 20;
        let size = self.functions[0].body.len() + self.functions[0].blocks.len();
        (iterations as usize * 2 * size).saturating_mul(self.patience).min(self.options.most_steps)
    }

    /// The pairs of pointer parameters that may point into one object.
    fn pairs(&self) -> Vec<(usize, usize)> {
        let params = &self.functions[0].params;
        let may_share = |index: &usize| {
            let param = &params[*index];
            param.ty.is_pointer() && param.ty.shape().is_none() && !param.attrs.noalias && param.attrs.byval.is_none()
        };
        let all = || (0..params.len()).filter(may_share);
        let pairs = all().flat_map(|a| all().map(move |b| (a, b)));
        let mut pairs: Vec<_> = pairs.filter(|(a, b)| a != b && params[*a].ty == params[*b].ty).collect();
        // A store just ahead of a load is what vector code gets wrong.
        pairs.sort_by_key(|(first, second)| (!self.written.contains(second), !self.written.contains(first)));
        pairs
    }

    /// How many inputs it takes to try every count, and every distance of every pair.
    pub fn rounds(&self) -> usize {
        let sweep = self.pairs().len().min(12) * self.distances.len() * self.units.len().min(2);
        2 * (3 * self.counts.len()).max(sweep)
    }

    /// The next input. Every other one has pointers into one object.
    pub fn draw(&mut self) -> Result<Drawn> {
        let (round, pairs) = (self.round, self.pairs());
        self.round += 1;
        let mut random = Random(self.seed ^ crate::random::mix(round));
        let (turn, is_shared) = ((round / 2) as usize, round % 2 == 1);
        let mut count = self.counts[turn % self.counts.len()];
        let mut overlap = None;
        if is_shared && !pairs.is_empty() {
            let (place, lap) = (turn / pairs.len() % self.distances.len(), turn / pairs.len() / self.distances.len());
            let unit = self.units[(lap + self.units.len() - 1) % self.units.len()];
            // A late start makes runs slow, so only every other distance reaches it.
            let threshold = self.thresholds[turn / pairs.len() % 2];
            count = (2 * self.distances.len() as u64).max(threshold) + random.below(4);
            let distance = if random.below(8) == 0 { count - random.below(3) } else { self.distances[place] };
            overlap = Some((pairs[turn % pairs.len()], distance * unit));
        }
        let styles = [
            Style::Small,
            Style::Any,
            Style::Moderate,
            Style::Large,
            Style::Flags,
            Style::Moderate,
            if count < 40 { Style::Edges } else { Style::Small },
        ];
        let style = styles[(round as usize + turn / self.counts.len()) % styles.len()];
        let sharing = if is_shared { PointerSharing::Shared } else { PointerSharing::Apart };
        let mut drawer = Drawer::new(random, Plan { count, style, sharing }, self.steering.lines.clone());
        let input = self.arguments(&mut drawer, overlap);
        let g = &Graph::new(true);
        let mut world = World::new(g, &self.functions, &self.options, Stance::ForProof, Inputs::One(&input))?;
        world.most_steps = self.steps_for(count);
        world.drawer = Some(RefCell::new(drawer));
        let run = evaluate(g, &world, self.functions[0], Side::Before, &self.options)?;
        let (is_defined, iterations, steps) = (is_safe(&run.machine), run.trace.iterations, run.trace.steps);
        let is_unfinished = !run.machine.state.cuts.borrow().is_empty();
        drop(run);
        self.unfinished = if is_unfinished { self.unfinished + 1 } else { 0 };
        if self.unfinished == 3 {
            (self.unfinished, self.patience) = (0, self.patience.saturating_mul(8));
        }
        let input = world.given().expect("it was given").clone();
        let (input, sketch) = self.finished(input, &world.drawer.expect("it was set").into_inner());
        Ok(Drawn { input, sketch, is_defined, is_unfinished, iterations, steps, work: g.size() })
    }

    fn arguments(&self, drawer: &mut Drawer, overlap: Option<((usize, usize), u64)>) -> Input {
        let (params, count, mut input) = (&self.functions[0].params, drawer.plan.count, Input::default());
        let counts = |is_pointer: bool| -> Vec<usize> {
            self.steering.counts.iter().copied().filter(|index| params[*index].ty.is_pointer() == is_pointer).collect()
        };
        let (numbers, ends) = (counts(false), counts(true));
        let longest = numbers.get(drawer.random.below(numbers.len().max(1) as u64) as usize).copied();
        // A loop from one number to another also runs where they wrap.
        let wraps = numbers.len() > 1 && drawer.random.below(8) == 0;
        // A loop may run to the least of several lengths.
        let are_all_long = drawer.random.below(3) == 0;
        for (index, param) in params.iter().enumerate() {
            let mut lane = |ty: Scalar| {
                let number =
                    |value: u64| Bits::new(ty.width(), ty.format().map_or(value, |format| format.round(value as f64)));
                let bits = match ty {
                    Scalar::Pointer { .. } => {
                        let (object, offset) = drawer.new_pointer(&mut input, ty);
                        let skew = if drawer.random.below(4) == 0 { self.units[self.units.len() - 1] } else { 0 };
                        return Value::Pointer {
                            object,
                            offset: offset + skew.next_multiple_of(param.attrs.align.max(1)),
                        };
                    }
                    _ if wraps && numbers.contains(&index) => Bits::sign_bit(ty.width())
                        .sub(&number(count / 2))
                        .add(&number(if longest == Some(index) { count } else { 0 })),
                    _ if longest == Some(index) => number(count),
                    _ if are_all_long && numbers.contains(&index) => number(count + drawer.random.below(2)),
                    // A stride may go backward, but a count that does runs for ever.
                    _ if self.steering.params.contains(&index)
                        && !numbers.contains(&index)
                        && drawer.random.below(6) == 0 =>
                    {
                        number(1).neg()
                    }
                    _ if self.steering.params.contains(&index) => {
                        number(*drawer.random.pick(&[0, 1, 1, 2, 3, count.min(20)]))
                    }
                    _ => drawer.number(ty),
                };
                Lane::Bits(bits).into()
            };
            let lanes = param.ty.lane_types().into_iter().map(&mut lane).collect();
            input.args.push(lanes);
        }
        // A count need not be looked at where another ends the loop first, so it may be poison.
        let is_all_ir = self.functions.len() > 1 && self.functions.iter().all(|it| it.dialect == Dialect::Ir);
        if is_all_ir && self.options.poison_input && numbers.len() > 1 && drawer.random.below(6) == 0 {
            let index = *drawer.random.pick(&numbers);
            if !params[index].attrs.noundef {
                input.args[index].fill(Lane::Poison.into());
            }
        }
        let mut follow = |first: usize, second: usize, distance: u64| {
            if let (&[Value::Pointer { object, offset }], [_]) = (&input.args[first][..], &input.args[second][..]) {
                input.args[second] = vec![Value::Pointer { object, offset: offset + distance }];
            }
        };
        overlap.inspect(|((first, second), distance)| follow(*first, *second, *distance));
        if let [.., first, second] = ends[..] {
            let (first, second) = if drawer.random.below(4) == 0 { (second, first) } else { (first, second) };
            follow(first, second, count * *drawer.random.pick(&self.units));
        }
        input
    }

    /// The input with its objects cut down, and its sketch.
    fn finished(&self, mut input: Input, drawer: &Drawer) -> (Input, Sketch) {
        let mut fixed = input.clone();
        for object in &mut fixed.objects {
            let global = object.global.clone();
            *object = Object::zeroed(object.address, object.size);
            object.global = global;
        }
        for (holder, at, bytes) in drawer.fixed.iter().copied() {
            (at..at + u64::from(bytes)).for_each(|at| fixed.objects[holder].set(at, input.objects[holder].byte(at)));
            input.objects[holder].pointers().get(&at).inspect(|pointer| fixed.store_pointer(holder, at, **pointer));
        }
        for (_, reply) in
            fixed.replies.iter_mut().enumerate().filter(|(event, _)| !drawer.fixed_replies.contains(event))
        {
            reply.lanes.clear();
        }
        for index in 0..input.objects.len() {
            let Object { address, size, ref global, .. } = input.objects[index];
            let middle = address + size.div_ceil(2);
            let (first, end) = drawer.reach.get(&address).copied().unwrap_or((middle, middle + 1));
            if global.is_none() {
                [&mut input, &mut fixed]
                    .into_iter()
                    .for_each(|input| input.crop(index, first - address, end - address));
            }
        }
        let is_fixed = |(index, param): (usize, &laneproof_ir::Param)| {
            self.steering.params.contains(&index) || param.ty.lane_types().iter().any(|lane| lane.is_pointer())
        };
        (input, Sketch { input: fixed, is_fixed: self.functions[0].params.iter().enumerate().map(is_fixed).collect() })
    }
}
