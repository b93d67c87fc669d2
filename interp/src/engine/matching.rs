//! Finds, on sampled inputs, the lanes of the after side that seem to refine lanes of the before side. A wrong match
//! costs time, never soundness.

use super::Sampler;
use crate::Options;
use crate::eval::{Sharing, Side};
use crate::flow::{Evaluation, evaluate};
use crate::stance::Stance;
use crate::world::{Inputs, Partner, Site, World};
use laneproof_ir::{Function, Inst, Lanes, Op, Operand, Scalar, Symbol, word_mask};
use laneproof_term::{Batch, Graph, Rewrites, Role, Roles, Term};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, VecDeque};

const ROWS: usize = 96;
/// In the first rows nothing overflows or is a NaN, so the two sides agree there whatever their flags.
const CALM_ROWS: usize = 8;
/// Of the lanes that agree on those, this many are looked at, from the last that was matched.
const MOST_RIVALS: usize = 8;

/// A lane with every choice at its fallback.
struct Candidate {
    /// The name of its instruction without any suffix, which passes mostly keep. `None` if that is a mere number.
    name: Option<String>,
    partner: Partner,
    op: Option<Op>,
    ty: Scalar,
    bits: Term,
    poison: Term,
    /// Whether it rests on a choice that is made once, such as that of a NaN. One that does not cannot contain it.
    chooses: bool,
}

/// The lanes that `run` computes, and does not merely move.
fn computed(g: &Graph, run: &Evaluation, settled: &mut Rewrites) -> Vec<(Site, Candidate)> {
    let mut found = Vec::new();
    for (index, (inst, value)) in run.frame.function.body.iter().zip(&run.frame.values).enumerate() {
        let ty = inst.ty.element().filter(|ty| !ty.is_pointer() && (2..=64).contains(&ty.width()));
        let is_computed = inst.op.lanes() != Lanes::Moved || inst.op.reads_memory();
        let Some((ty, value)) = ty.zip(value.as_ref()).filter(|(_, it)| is_computed && it.sharing == Sharing::None)
        else {
            continue;
        };
        let name = inst.name.split('.').next().filter(|name| name.contains(char::is_alphabetic));
        for (site, lane) in (0..).map(|lane| (index, lane)).zip(&value.lanes) {
            let (may_vary, may_be_poison) = (g.reads(lane.bits, Roles::PER_USE), lane.poison != Term::FALSE);
            let [bits, poison] = [lane.bits, lane.poison].map(|term| g.settled(term, Roles::CHOICES, settled));
            if !g.is_constant(lane.bits) && lane.poison != Term::TRUE && lane.origin == Term::FALSE {
                let partner = Partner::Lane { site, may_vary, may_be_poison };
                let chooses = [Role::BeforeOnce, Role::AfterOnce].iter().any(|role| g.reads(lane.bits, role.set()));
                found.push((
                    site,
                    Candidate { name: name.map(String::from), partner, op: Some(inst.op), ty, bits, poison, chooses },
                ));
            }
        }
    }
    found
}

fn arguments(function: &Function, world: &World) -> Vec<Candidate> {
    let lanes = function.params.iter().zip(&world.args).enumerate().flat_map(|(index, (param, lanes))| {
        param.ty.lane_types().into_iter().zip(lanes).enumerate().map(move |(lane, (ty, it))| Candidate {
            partner: Partner::Argument((index, lane)),
            name: None,
            op: None,
            ty,
            bits: it.bits,
            poison: it.poison,
            chooses: false,
        })
    });
    lanes.filter(|it| !it.ty.is_pointer() && it.ty.width() <= 64).collect()
}

pub(super) fn up_to_nans(ty: Scalar, word: u64) -> u64 {
    ty.format().filter(|format| format.is_nan(word)).map_or(word, |format| format.quiet_nan())
}

/// `word`, but for what a float operation may choose.
fn up_to_choices(ty: Scalar, word: u64) -> u64 {
    if ty.format().is_some_and(|format| word == format.sign_mask()) { 0 } else { up_to_nans(ty, word) }
}

struct Samples(Batch);

impl Samples {
    fn of<'c>(
        g: &Graph,
        world: &World,
        arguments: &[Candidate],
        lanes: impl Iterator<Item = &'c Candidate>,
    ) -> Samples {
        let roots: Vec<Term> = lanes.flat_map(|it| [it.bits, it.poison]).collect();
        let (mut batch, mut sampler) = (Batch::new(g, &roots, ROWS), Sampler::new(g, &roots));
        sampler.fill_world(g, world, &mut batch);
        for Candidate { ty, bits, poison, .. } in arguments {
            let width = ty.width();
            batch.words_mut(*poison).filter(|_| !g.is_constant(*poison)).unwrap_or_default().fill(0);
            for word in batch.words_mut(*bits).into_iter().flatten().take(CALM_ROWS) {
                let small = (sampler.next_word() as i64 >> (66 - width).min(63)) as u64 & word_mask(width);
                *word = ty.format().map_or(small, |format| format.round((sampler.next_word() as i16 as f64) / 1024.0));
            }
        }
        let tables = Sampler::tables(world);
        batch.run(ROWS, &|row, table, key| tables(row, table, key) & if row < CALM_ROWS { !0x340 } else { !0x300 });
        Samples(batch)
    }

    fn key(&self, lane: &Candidate) -> (Scalar, Vec<u64>) {
        (lane.ty, self.0.words(lane.bits)[..CALM_ROWS].iter().map(|word| up_to_choices(lane.ty, *word)).collect())
    }

    /// The rows in which `lane` is no poison, each with its value.
    fn defined(&self, lane: &Candidate) -> impl Iterator<Item = (usize, u64)> {
        let poison = self.0.words(lane.poison);
        self.0.words(lane.bits).iter().copied().enumerate().filter(|(row, _)| poison[*row] == 0)
    }

    /// In how many rows the two have the very same bits, if `after` refines `before` in all.
    fn agreement(&self, before: &Candidate, after: &Candidate) -> Option<usize> {
        (before.chooses || !after.chooses).then_some(())?;
        let (bits, poison) = (self.0.words(after.bits), self.0.words(after.poison));
        self.defined(before).try_fold(0, |same, (row, word)| {
            let refines = poison[row] == 0 && up_to_choices(before.ty, word) == up_to_choices(after.ty, bits[row]);
            refines.then_some(same + usize::from(word == bits[row]))
        })
    }

    fn only_value(&self, lane: &Candidate) -> Option<u64> {
        let first = self.defined(lane).next()?.1;
        self.defined(lane).all(|(_, word)| word == first).then_some(first)
    }
}

/// A callee that is not run only has its arguments compared, or is a function of them.
fn keeps_refinement(function: &Function, inst: &Inst) -> bool {
    match inst.symbol.as_ref().filter(|_| inst.op == Op::Call).and_then(|name| function.symbols.get(name)) {
        Some(Symbol::Function(callee)) => callee.body.is_none(),
        _ => inst.keeps_refinement() || inst.op != Op::Call && inst.args.iter().all(|arg| arg.constant().is_some()),
    }
}

/// For lanes of `before`, what seems to refine them. `None` if the functions are out of reach of lemmas.
pub(super) fn partners(before: &Function, after: &Function, options: &Options) -> Option<BTreeMap<Site, Partner>> {
    let is_plain =
        |side: &Function| side.is_straight_line() && side.body.iter().all(|inst| keeps_refinement(side, inst));
    (is_plain(before) && is_plain(after)).then_some(())?;
    let (g, mut settled) = (&Graph::new(true), Rewrites::default());
    let world = World::new(g, &[before, after], options, Stance::ForMatching, Inputs::All).ok()?;
    let ours = computed(g, &evaluate(g, &world, before, Side::Before, options).ok()?, &mut settled);
    let theirs = computed(g, &evaluate(g, &world, after, Side::After, options).ok()?, &mut settled);
    let (theirs, arguments): (Vec<Candidate>, _) =
        (theirs.into_iter().map(|it| it.1).collect(), arguments(before, &world));
    let samples = Samples::of(g, &world, &arguments, ours.iter().map(|it| &it.1).chain(&theirs).chain(&arguments));
    // The lanes that agree on the calm rows, and how many of them are matched or passed over.
    let mut rivals: FxHashMap<_, (Vec<&Candidate>, usize)> = FxHashMap::default();
    theirs.iter().for_each(|lane| rivals.entry(samples.key(lane)).or_default().0.push(lane));
    let mut namesakes: FxHashMap<_, VecDeque<(usize, &Candidate)>> = FxHashMap::default();
    for (key, (lanes, _)) in &rivals {
        for (place, lane) in (1..).zip(lanes).filter(|(_, lane)| lane.name.is_some()) {
            namesakes.entry((key.clone(), &lane.name)).or_default().push_back((place, *lane));
        }
    }
    let given: FxHashMap<_, _> = arguments.iter().map(|lane| (samples.key(lane), lane)).collect();
    let (mut found, mut matched) = (BTreeMap::new(), FxHashMap::<Site, &Candidate>::default());
    for (site, lane) in &ours {
        let key = samples.key(lane);
        let argument = given.get(&key).copied();
        let namesake = namesakes.get_mut(&(key.clone(), &lane.name)).and_then(VecDeque::pop_front);
        let mut namesake = namesake.into_iter().map(|(place, other)| (place, other, false));
        let (lanes, taken) = rivals.entry(key).or_default();
        let near = (1..).zip(lanes.iter().copied()).skip(taken.saturating_sub(1)).take(MOST_RIVALS);
        // An operation that changes nothing, and that the after side lacks, has the partner of an operand.
        let inherited = before.body[site.0].args.iter().filter_map(|arg| match arg {
            Operand::Inst(from) => matched.get(&(*from, site.1)).copied().filter(|other| other.ty == lane.ty),
            Operand::Param(_) | Operand::Const(_) => None,
        });
        let near = near.map(|(place, other)| (place, other, false));
        let others = inherited.map(|other| (0, other, true)).chain(argument.map(|other| (0, other, false)));
        let merit = |(place, other, is_inherited): (usize, &Candidate, bool)| {
            let (is_free, is_alike) = (place > *taken, other.op == lane.op);
            let likeness = (is_free && is_alike, is_inherited, is_free, is_alike);
            Some((samples.agreement(lane, other)?, likeness, usize::MAX - place))
        };
        let best = |all: &mut dyn Iterator<Item = _>| all.filter_map(|it| Some((merit(it)?, it))).max_by_key(|it| it.0);
        let mut passed =
            (1..*taken).zip(lanes.iter()).rev().take(8 * MOST_RIVALS).map(|(at, other)| (at, *other, false));
        match best(&mut namesake).or_else(|| best(&mut near.chain(others))).or_else(|| best(&mut passed)) {
            Some((_, (place, other, _))) => {
                *taken = place.max(*taken);
                matched.insert(*site, other);
                found.insert(*site, other.partner);
            }
            None => found.extend(samples.only_value(lane).map(|word| (*site, Partner::Constant(word)))),
        }
    }
    Some(found)
}
