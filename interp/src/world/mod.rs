//! What both sides start from and share: arguments, objects, memory, the replies to events and the run-time FP mode.

mod cells;
mod drawer;
mod environment;
mod folding;
mod limits;
mod objects;
mod readback;
pub(crate) mod reals;
mod replies;
mod roots;
mod source;
mod span;
mod stand_ins;

pub use cells::{Table, Wanted, given_cell};
pub use drawer::{Drawer, Plan, Sharing as PointerSharing, Style};
pub use environment::ROUNDING_BITS;
pub use objects::Label;
pub use readback::Entries;
pub use roots::{ANYWHERE, Kind, NOWHERE, Root, Roots, origin_of};
pub use source::{CELL_BITS, Others, Source, cell_of};
pub use stand_ins::{Partner, Replaced, Site, StandIns};

use crate::stance::Stance;
use crate::{Contested, Input, Options, Value};
use laneproof_ir::{
    Attrs, Bits, Denormals, Dialect, Effects, Error, Exit, Format, Function, Lane, Op, Overlap, Position, Result,
    Scalar, Symbols, Target,
};
use laneproof_term::{FloatOp, Graph, Role, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const MOST_POINTERS: usize = 1024;

/// An input of which only a part is fixed: its pointers and objects, the bytes that are set, and some arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Sketch {
    pub(crate) input: Input,
    pub(crate) is_fixed: Vec<bool>,
}

/// The inputs that a check is about.
#[derive(Clone, Copy)]
pub enum Inputs<'a> {
    All,
    One(&'a Input),
    Like(&'a Sketch),
}

pub struct World {
    pub args: Vec<Vec<Source>>,
    pub roots: Roots,
    pub target: Option<&'static Target>,
    pub big_endian: bool,
    pub stance: Stance,
    /// The before side is LLVM IR, so its wording of a contested point holds for both sides.
    pub starts_as_ir: bool,
    pub is_all_ir: bool,
    pub shortcuts: bool,
    /// Whether undef inputs are unknown sets.
    pub has_sets: bool,
    pub most_steps: usize,
    /// What the before side promises of its whole call, and of each parameter.
    pub promised: (Effects, Vec<Attrs>),
    /// The [`dynamic_flags`] of the inputs or outputs of each format whose dynamic mode mattered.
    pub dynamic: RefCell<BTreeMap<(Format, bool), [Term; 2]>>,
    pub environment: environment::Environment,
    /// Conditions, besides undefined behaviour, under which a run says nothing.
    pub excuses: RefCell<Vec<Term>>,
    pub open_questions: RefCell<BTreeSet<&'static str>>,
    /// The arithmetic that the before side did with no right to reorder it, and what the rest comes to exactly.
    pub fixed_arithmetic: RefCell<FxHashSet<(FloatOp, Format, Vec<Term>)>>,
    pub reals: RefCell<reals::Reals>,
    /// Where the after side is only run, the operands of each format that it may have reordered.
    pub reordered: Option<RefCell<BTreeMap<Format, span::Span>>>,
    /// The after side is machine code, or has operations of a target, which may be estimates.
    pub may_estimate: bool,
    /// The functions that were called, and whose values laneproof does not know.
    pub unmodelled: RefCell<BTreeSet<Arc<str>>>,
    pub contested: RefCell<BTreeSet<Contested>>,
    /// A promise of the after side that nothing justifies.
    pub gained: RefCell<Option<String>>,
    /// When the before side breaks the promise of that name about that parameter.
    pub broken: RefCell<FxHashMap<(&'static str, usize), Term>>,
    pub stand_ins: Option<StandIns>,
    /// Fills in the input as it is read.
    pub drawer: Option<RefCell<Drawer>>,
    /// All of the input, or the fixed part of a sketch.
    given: Option<RefCell<Input>>,
    is_sketch: bool,
    undef_input: bool,
    poison_input: bool,
    modules: Vec<(Arc<Symbols>, Arc<laneproof_ir::Layout>)>,
    objects: objects::Objects,
    tables: cells::Tables,
    replies: replies::Replies,
    unconfirmed: RefCell<FxHashMap<(&'static str, u32), Term>>,
}

/// Whether a mode flushes, and whether to +0.
pub fn dynamic_flags(mode: Denormals) -> [bool; 2] {
    [mode != Denormals::Kept, mode == Denormals::PositiveZero]
}

/// The target of a check on `functions`: the given one, which must have their operations, or the implied one.
fn target_of(functions: &[&Function], options: &Options) -> Result<Option<&'static Target>> {
    let Some(target) = options.target.or_else(|| Target::implied_by(functions)) else { return Ok(None) };
    match functions.iter().flat_map(|function| &function.body).find(|inst| !target.has(inst.op)) {
        Some(inst) => {
            let at = Position { line: inst.line, column: 1 };
            Err(Error::invalid(at, format!("the target {} has no operation {}", target.name, inst.op.name())))
        }
        None => Ok(Some(target)),
    }
}

/// The parameters that every run loads or stores through, so that undef or poison there is undefined behaviour.
fn surely_dereferenced(function: &Function) -> BTreeSet<usize> {
    let mut last = 0;
    while function.blocks.get(last).is_some_and(|block| block.exit == Exit::Jump(last + 1)) {
        last += 1;
    }
    let end = function.blocks.get(last).map_or(function.body.len(), |block| block.end);
    let certain = function.body[..end].iter().take_while(|inst| inst.op != Op::Call);
    let accesses = certain.filter(|inst| matches!(inst.op, Op::Load | Op::Store));
    accesses.filter_map(|inst| function.base_param(&inst.args[inst.op.places()?.pointer])).collect()
}

impl World {
    /// The start of `functions`, which have the same parameters. The first is the before side.
    pub fn new(g: &Graph, functions: &[&Function], options: &Options, stance: Stance, inputs: Inputs) -> Result<World> {
        let (function, is_all_ir) = (functions[0], functions.iter().all(|function| function.dialect == Dialect::Ir));
        let mut given = match inputs {
            Inputs::All => None,
            Inputs::One(input) | Inputs::Like(Sketch { input, .. }) => Some(input.clone()),
        };
        if let Some(input) = &mut given {
            input.check(function)?;
            input.add_globals(functions);
        }
        let (in_layout, is_one) =
            (functions.iter().find_map(|it| it.layout.big_endian()), matches!(inputs, Inputs::One(_)));
        let mut world = World {
            args: Vec::new(),
            roots: Roots::default(),
            target: target_of(functions, options)?,
            big_endian: options.target.map(|target| target.big_endian).or(in_layout).unwrap_or(false),
            stance,
            starts_as_ir: function.dialect == Dialect::Ir,
            is_all_ir,
            shortcuts: options.shortcuts,
            has_sets: !is_one && options.undef_input && options.partly_undef_input && is_all_ir,
            most_steps: options.most_steps,
            promised: (function.effects, function.params.iter().map(|param| param.attrs.clone()).collect()),
            dynamic: RefCell::default(),
            environment: environment::Environment::of(function),
            excuses: RefCell::default(),
            fixed_arithmetic: RefCell::default(),
            reals: RefCell::default(),
            reordered: (functions.len() == 1).then(RefCell::default),
            may_estimate: functions.get(1).is_none_or(|after| !is_all_ir || Target::implied_by(&[after]).is_some()),
            open_questions: RefCell::default(),
            unmodelled: RefCell::default(),
            contested: RefCell::default(),
            gained: RefCell::default(),
            broken: RefCell::default(),
            drawer: None,
            given: given.map(RefCell::new),
            is_sketch: matches!(inputs, Inputs::Like(_)),
            undef_input: options.undef_input && is_all_ir,
            poison_input: options.poison_input && is_all_ir,
            modules: functions.iter().map(|it| (Arc::clone(&it.symbols), Arc::clone(&it.layout))).collect(),
            objects: Default::default(),
            tables: Default::default(),
            replies: Default::default(),
            stand_ins: None,
            unconfirmed: RefCell::default(),
        };
        if stance == Stance::WithoutRounding && folding::may_have_rounded(function, functions.get(1).copied()) {
            world.distrust(Term::TRUE, "how the compiler rounds the constants that it joins");
        }
        let dereferenced = if options.shortcuts && !is_one { surely_dereferenced(function) } else { BTreeSet::new() };
        for (index, param) in function.params.iter().enumerate() {
            let is_defined = param.attrs.noundef || dereferenced.contains(&index);
            let lanes = param.ty.lane_types().into_iter().enumerate().map(|(lane, ty)| match inputs {
                Inputs::One(input) => world.given_lane(g, ty, &input.args[index][lane], Kind::Given),
                Inputs::Like(it) if it.is_fixed[index] => {
                    world.given_lane(g, ty, &it.input.args[index][lane], Kind::Given)
                }
                Inputs::All | Inputs::Like(_) => world.unknown_lane(g, ty, is_defined, Kind::Given),
            });
            let lanes = lanes.collect();
            world.args.push(lanes);
        }
        if world.args.iter().flatten().filter(|lane| lane.root.is_some()).count() > MOST_POINTERS {
            let message = format!("more than the limit of {MOST_POINTERS} pointer arguments");
            return Err(Error::unsupported(function.at, message));
        }
        Ok(world)
    }

    /// Whether it is one input.
    pub fn is_concrete(&self) -> bool {
        self.given.is_some() && !self.is_sketch
    }

    /// The input that was given, with every global.
    pub fn given(&self) -> Option<std::cell::Ref<'_, Input>> {
        self.given.as_ref().map(RefCell::borrow)
    }

    /// Whether an input may be poison.
    pub fn has_poison(&self) -> bool {
        self.poison_input || self.given.is_some()
    }

    fn given_lane(&self, g: &Graph, ty: Scalar, value: &Value, kind: Kind) -> Source {
        let zero = || Source::plain(g.word(ty.width(), 0));
        match value {
            Value::Lane(Lane::Bits(bits)) => {
                let is_null = bits.is_zero() && matches!(ty, Scalar::Pointer { space: 0, .. });
                Source { root: is_null.then_some(NOWHERE), ..Source::plain(g.constant(&bits.resize(ty.width()))) }
            }
            Value::Lane(Lane::Undef) => Source { undef: Term::TRUE, ..zero() },
            Value::Lane(Lane::Poison) => Source { poison: Term::TRUE, ..zero() },
            Value::Pointer { object, offset } => {
                let Some(root) = self.root_in(g, *object, *offset, ty, kind) else { return zero() };
                Source { root: Some(root), ..Source::plain(self.roots.get(root).address) }
            }
            Value::OneOf(values) => {
                let mut members = values.iter().map(|value| self.given_lane(g, ty, value, kind));
                let first = members.next().unwrap_or_else(zero);
                let others = Others::Listed(Term::TRUE, members.map(|member| member.bits).collect());
                Source { undef: Term::TRUE, others, ..first }
            }
        }
    }

    fn unknown_lane(&self, g: &Graph, ty: Scalar, is_defined: bool, kind: Kind) -> Source {
        let flag = |allowed: bool| if allowed && !is_defined { g.fresh(Role::Input, 1) } else { Term::FALSE };
        let any = || g.fresh(Role::Input, ty.width());
        let (bits, undef, poison) = (any(), flag(self.undef_input), flag(self.poison_input));
        let root = ty.is_pointer().then(|| self.roots.add(Root::new(kind, self.space_of(ty), [bits, any(), any()])));
        let others = if self.has_sets { Others::unknown(g, bits, bits, any()) } else { Others::Anything };
        Source { bits, undef, poison, others, root }
    }

    /// The least address space that has the same addresses as `space`.
    pub fn leader(&self, space: u32) -> u32 {
        let is_same = |other: &u32| self.overlap(*other, space) == Overlap::SameAddresses;
        (0..space.min(16)).find(is_same).unwrap_or(space)
    }

    fn space_of(&self, pointer: Scalar) -> u32 {
        if let Scalar::Pointer { space, .. } = pointer { self.leader(space) } else { 0 }
    }

    pub fn overlap(&self, one: u32, other: u32) -> Overlap {
        match self.target {
            _ if one == other => Overlap::SameAddresses,
            Some(target) => target.overlap(one, other),
            None => Overlap::Unknown,
        }
    }

    /// The [`dynamic_flags`] of the inputs or outputs of a format.
    pub fn dynamic_mode(&self, g: &Graph, format: Format, is_input: bool) -> [Term; 2] {
        *self.dynamic.borrow_mut().entry((format, is_input)).or_insert_with(|| match self.given() {
            Some(input) => dynamic_flags(input.denormals_of(format, is_input)).map(|flag| g.truth(flag)),
            None => [(); 2].map(|()| g.fresh(Role::Input, 1)),
        })
    }

    /// The answer to an open question. Both sides get the same one.
    pub fn unconfirmed(&self, g: &Graph, question: &'static str, width: u32) -> Term {
        self.open_questions.borrow_mut().insert(question);
        let role = if self.stance.is_lenient() { Role::BeforeOnce } else { Role::AfterOnce };
        *self.unconfirmed.borrow_mut().entry((question, width)).or_insert_with(|| g.fresh(role, width))
    }

    /// Says that no refutation may rest on a run in which `condition` holds, because it would depend on `question`.
    pub fn distrust(&self, condition: Term, question: &'static str) {
        if condition != Term::FALSE {
            self.open_questions.borrow_mut().insert(question);
            self.excuses.borrow_mut().extend(self.stance.is_lenient().then_some(condition));
        }
    }

    pub fn gain(&self, promise: impl Into<String>) {
        self.gained.borrow_mut().get_or_insert_with(|| promise.into());
    }
}

/// The bits of a plain value or a pointer, whether it is undef and whether poison, and the bytes below and above it.
pub fn parts(value: &Value, input: &Input, width: u32) -> (Bits, [u64; 4]) {
    match value {
        Value::Lane(Lane::Bits(bits)) => (bits.clone(), [0; 4]),
        Value::Lane(Lane::Undef) | Value::OneOf(_) => (Bits::zero(width), [1, 0, 0, 0]),
        Value::Lane(Lane::Poison) => (Bits::zero(width), [0, 1, 0, 0]),
        Value::Pointer { object, offset } => {
            let object = &input.objects[*object];
            (Bits::new(width, object.address.wrapping_add(*offset)), [0, 0, *offset, object.size.wrapping_sub(*offset)])
        }
    }
}
