//! What both sides start from: arguments, the objects behind pointers, memory, and the run-time FP mode.

use crate::term::{Graph, Prim, Role, Roles, Term};
use crate::{Byte, Contested, Input, Object, Options, Value};
use laneproof_ir::{Bits, DenormalMode, Denormals, Dialect, Error, Format, Function, Lane, Result, Scalar};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

/// Bits of the number that says which argument a pointer came from; 0 is none.
pub(crate) const ORIGIN_BITS: u32 = 8;
const MOST_POINTERS: usize = 128;
/// A cell is a byte, whether it is undef, whether it is poison, and a second byte that it can come out as.
pub(crate) const CELL_BITS: u32 = 18;
/// A given cell has two more such bytes, and says whether it has no others.
const GIVEN_CELL_BITS: u32 = 35;

/// One lane of an argument.
#[derive(Clone)]
pub(crate) struct Argument {
    pub bits: Term,
    pub undef: Term,
    pub poison: Term,
    pub others: Others,
    /// For a pointer, its index in [`World::extents`].
    pub pointer: Option<usize>,
}

/// What else an undef input can come out as.
#[derive(Clone)]
pub(crate) enum Others {
    Anything,
    /// These, or anything if the condition is false.
    Listed(Term, Vec<Term>),
    /// An unknown set with at least one more member.
    Unknown(crate::term::Set),
}

impl Others {
    fn unknown(g: &Graph, source: Term, first: Term, wish: Term) -> Others {
        Others::Unknown(crate::term::Set { source, second: g.ite(g.eq(first, wish), g.not(first), wish) })
    }
}

/// Whether a mode flushes, and whether to +0.
pub(crate) fn dynamic_flags(mode: Denormals) -> [bool; 2] {
    [mode != Denormals::Kept, mode == Denormals::PositiveZero]
}

/// How many bytes of its object lie below and above a pointer argument. One is negative if it points outside.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub address: Term,
    pub below: Term,
    pub above: Term,
    /// Outside address space 0, an object may lie at address 0.
    pub null_is_valid: bool,
}

pub(crate) struct World {
    pub args: Vec<Vec<Argument>>,
    pub extents: Vec<Extent>,
    /// The [`dynamic_flags`] of the inputs or outputs of each format whose dynamic mode mattered.
    pub dynamic: RefCell<BTreeMap<(Format, bool), [Term; 2]>>,
    /// The before side is LLVM IR, so its wording of a contested point holds for both sides.
    pub starts_as_ir: bool,
    given: Option<Input>,
    /// Whether undef inputs are unknown sets.
    pub has_sets: bool,
    undef_input: bool,
    poison_input: bool,
    /// Whether the before side picks what is unconfirmed, so that no refutation rests on it.
    pub generous: bool,
    /// Whether the before side runs as on the target.
    pub narrowed: bool,
    /// Whether runs in which arithmetic rounds are left out, and the conditions under which it does.
    pub exact_only: bool,
    pub inexact: RefCell<Vec<Term>>,
    facts: RefCell<BTreeMap<&'static str, Term>>,
    /// The address spaces that were accessed.
    pub spaces: RefCell<BTreeSet<u32>>,
    pub doubts: RefCell<BTreeSet<&'static str>>,
    pub contested: RefCell<BTreeSet<Contested>>,
}

pub(crate) fn cell_of(byte: Byte) -> u64 {
    match byte {
        Byte::Value(value) => value.into(),
        Byte::Undef => 1 << 8,
        Byte::Poison => 1 << 9,
        Byte::OneOf(values) => {
            let all = u64::from(u32::from_le_bytes(values));
            all & 0xff | 1 << 8 | all >> 8 << 10 | 1 << 34
        }
    }
}

/// The cell at `address`; zero outside the objects.
pub(crate) fn cell_at(objects: &[Object], address: u64) -> u64 {
    let holder = objects.iter().find(|object| address.wrapping_sub(object.address) < object.size);
    holder.map_or(0, |object| cell_of(object.byte(address - object.address)))
}

/// The values of a lane's terms: bits, undef, poison, and the bytes below and above.
pub(crate) fn parts(value: &Value, objects: &[Object], width: u32) -> (Bits, [u64; 4]) {
    match value {
        Value::Lane(Lane::Bits(bits)) => (bits.clone(), [0; 4]),
        Value::Lane(Lane::Undef) => (Bits::zero(width), [1, 0, 0, 0]),
        Value::Lane(Lane::Poison) => (Bits::zero(width), [0, 1, 0, 0]),
        Value::OneOf(values) => {
            let (bits, [_, _, below, above]) = parts(&values[0], objects, width);
            (bits, [1, 0, below, above])
        }
        Value::Pointer { object, offset } => {
            let Object { address, size, .. } = objects[*object];
            (Bits::new(width, address.wrapping_add(*offset)), [0, 0, *offset, size.wrapping_sub(*offset)])
        }
    }
}

/// Refuses an input that does not have the function's types.
pub(crate) fn check_input(function: &Function, input: &Input) -> Result<()> {
    let is_one = |ty: &Scalar, value: &Value| match value {
        Value::Lane(lane) => lane.bits().is_some_and(|bits| bits.width() == ty.width()),
        Value::Pointer { object, .. } => ty.is_pointer() && *object < input.objects.len(),
        Value::OneOf(_) => false,
    };
    let fits = |(ty, value): (&Scalar, &Value)| match value {
        Value::Lane(Lane::Undef | Lane::Poison) => true,
        Value::OneOf(values) => !values.is_empty() && values.iter().all(|value| is_one(ty, value)),
        _ => is_one(ty, value),
    };
    let all_fit = function.params.iter().zip(&input.args).all(|(param, lanes)| {
        let types = param.ty.lane_types();
        types.len() == lanes.len() && types.iter().zip(lanes).all(fits)
    });
    if all_fit && function.params.len() == input.args.len() {
        return Ok(());
    }
    Err(Error::invalid(function.at, "the input does not have the types of the parameters"))
}

impl World {
    /// The start of `functions`, which have the same parameters: `input`, or else every input.
    pub fn new(g: &Graph, functions: &[&Function], options: &Options, input: Option<&Input>) -> Result<World> {
        let in_registers = functions.iter().any(|function| function.dialect != Dialect::Ir);
        let function = functions[0];
        let mut world = World {
            args: Vec::new(),
            extents: Vec::new(),
            dynamic: RefCell::default(),
            starts_as_ir: function.dialect == Dialect::Ir,
            given: input.cloned(),
            has_sets: input.is_none() && options.undef_input && options.partly_undef_input && !in_registers,
            undef_input: options.undef_input && !in_registers,
            poison_input: options.poison_input && !in_registers,
            generous: false,
            narrowed: false,
            exact_only: false,
            inexact: RefCell::default(),
            facts: RefCell::default(),
            spaces: RefCell::default(),
            doubts: RefCell::default(),
            contested: RefCell::default(),
        };
        input.map(|input| check_input(function, input)).transpose()?;
        for (index, param) in function.params.iter().enumerate() {
            let lanes = param.ty.lane_types().into_iter().enumerate().map(|(lane, ty)| match input {
                Some(input) => world.given(g, ty, &input.args[index][lane], &input.objects),
                None => world.unknown(g, ty, param.attrs.noundef),
            });
            let lanes = lanes.collect();
            world.args.push(lanes);
        }
        if world.extents.len() > MOST_POINTERS {
            return Err(Error::unsupported(
                function.at,
                format!("more than the limit of {MOST_POINTERS} pointer arguments"),
            ));
        }
        if world.extents.windows(2).any(|pair| g.width(pair[0].address) != g.width(pair[1].address)) {
            return Err(Error::unsupported(function.at, "pointer arguments of different sizes"));
        }
        Ok(world)
    }

    fn given(&mut self, g: &Graph, ty: Scalar, value: &Value, objects: &[Object]) -> Argument {
        let (bits, [undef, poison, below, above]) = parts(value, objects, ty.width());
        let (bits, size) = (g.constant(&bits), |bytes| g.word(ty.width(), bytes));
        let pointer = ty.is_pointer().then(|| self.add(ty, bits, size(below), size(above)));
        let member = |value| g.constant(&parts(value, objects, ty.width()).0);
        let others = match value {
            Value::OneOf(values) => Others::Listed(Term::TRUE, values[1..].iter().map(member).collect()),
            _ => Others::Anything,
        };
        Argument { bits, undef: g.word(1, undef), poison: g.word(1, poison), others, pointer }
    }

    fn unknown(&mut self, g: &Graph, ty: Scalar, noundef: bool) -> Argument {
        let flag = |allowed: bool| if allowed && !noundef { g.fresh(Role::Input, 1) } else { Term::FALSE };
        let (bits, undef, poison) = (g.fresh(Role::Input, ty.width()), flag(self.undef_input), flag(self.poison_input));
        let size = || g.fresh(Role::Input, ty.width());
        let pointer = ty.is_pointer().then(|| self.add(ty, bits, size(), size()));
        let others = if self.has_sets { Others::unknown(g, bits, bits, size()) } else { Others::Anything };
        Argument { bits, undef, poison, others, pointer }
    }

    fn add(&mut self, ty: Scalar, address: Term, below: Term, above: Term) -> usize {
        self.extents.push(Extent {
            address,
            below,
            above,
            null_is_valid: !matches!(ty, Scalar::Pointer { space: 0, .. }),
        });
        self.extents.len() - 1
    }

    /// Conditions under which the pointers describe no real memory.
    pub fn impossibilities(&self, g: &Graph) -> Vec<Term> {
        let ends = |extent: &Extent| (g.sub(extent.address, extent.below), g.add(extent.address, extent.above));
        let mut conditions = Vec::new();
        for (index, extent) in self.extents.iter().enumerate() {
            let (start, end) = ends(extent);
            let is_empty = g.and(g.is_zero(extent.below), g.is_zero(extent.above));
            // No object is as large as half of the address space.
            let overflows = g.and(g.sign(extent.below), g.sign(extent.above));
            let fits = g.and_not(g.ule(start, end), g.or(overflows, g.sign(g.add(extent.below, extent.above))));
            let spares_null = g.ite(g.is_zero(extent.address), is_empty, g.not(g.is_zero(start)));
            conditions.push(g.not(g.and(fits, g.or(g.truth(extent.null_is_valid), spares_null))));
            for (other_start, other_end) in self.extents[..index].iter().map(ends) {
                let same = g.and(g.eq(start, other_start), g.eq(end, other_end));
                conditions.push(g.not(g.any([same, g.ule(end, other_start), g.ule(other_end, start)])));
            }
        }
        conditions
    }

    /// The byte at `address` on entry.
    pub fn initial_byte(&self, g: &Graph, address: Term) -> Argument {
        let cell = match &self.given {
            Some(input) => known_cell(g, &input.objects, address),
            None => g.apply(Prim::Memory(0), CELL_BITS, &[address]),
        };
        let flag =
            |allowed: bool, index| if allowed || self.given.is_some() { g.bit(cell, index) } else { Term::FALSE };
        let (bits, other) = (g.extract(cell, 0, 8), |index: u32| g.extract(cell, 10 + 8 * index, 8));
        let (undef, poison) = (flag(self.undef_input, 8), flag(self.poison_input, 9));
        let others = match self.given {
            Some(_) if undef != Term::FALSE => Others::Listed(g.sign(cell), (0..3).map(other).collect()),
            None if self.has_sets => Others::unknown(g, cell, bits, other(0)),
            _ => Others::Anything,
        };
        Argument { bits, undef, poison, others, pointer: None }
    }

    /// The [`dynamic_flags`] of the inputs or outputs of a format.
    pub fn dynamic_mode(&self, g: &Graph, format: Format, is_input: bool) -> [Term; 2] {
        *self.dynamic.borrow_mut().entry((format, is_input)).or_insert_with(|| match &self.given {
            Some(input) => dynamic_flags(input.denormals_of(format, is_input)).map(|flag| g.truth(flag)),
            None => [(); 2].map(|()| g.fresh(Role::Input, 1)),
        })
    }

    /// `input` with each undef lane and byte that `formula` reads cut down to its two members and the values of `picks`.
    pub fn with_sets(
        &self,
        g: &Graph,
        input: &Input,
        picks: &[Term],
        formula: Term,
        value: &dyn Fn(Term) -> Bits,
    ) -> Input {
        let mut members: BTreeMap<Term, Vec<Bits>> = BTreeMap::new();
        for choice in g.variables(&[formula], Roles::CHOICES) {
            let Some((first, set)) = g.var(choice).and_then(|var| Some((var.fallback, var.set?))) else { continue };
            let own = members.entry(set.source).or_insert_with(|| vec![value(first), value(set.second)]);
            own.extend(picks.contains(&choice).then(|| value(choice)).filter(|bits| !own.contains(bits)));
        }
        let mut input = input.clone();
        for (argument, lane) in self.args.iter().flatten().zip(input.args.iter_mut().flatten()) {
            if *lane == Lane::Undef.into() {
                let members = members.remove(&argument.bits).unwrap_or_else(|| vec![value(argument.bits)]);
                *lane = Value::OneOf(members.into_iter().map(|bits| Lane::Bits(bits).into()).collect());
            }
        }
        let mut bytes: BTreeMap<u64, Vec<u8>> = BTreeMap::new();
        for (cell, members) in members.iter().filter(|(source, _)| g.var(**source).is_none()) {
            let address = value(g.node(*cell).args()[0]).low_word();
            bytes.entry(address).or_default().extend(members.iter().map(|bits| bits.low_word() as u8));
        }
        for (address, values) in bytes {
            let Some((object, offset)) = crate::run::locate(&input.objects, address) else { continue };
            if input.objects[object].byte(offset) == Byte::Undef {
                input.objects[object].set(offset, Byte::one_of(values));
            }
        }
        input
    }

    /// Whether an unconfirmed statement about the hardware is true. Both sides get the same answer.
    pub fn fact(&self, g: &Graph, question: &'static str) -> Term {
        self.doubts.borrow_mut().insert(question);
        let role = if self.generous { Role::BeforeOnce } else { Role::AfterOnce };
        *self.facts.borrow_mut().entry(question).or_insert_with(|| g.fresh(role, 1))
    }

    /// The input in which terms have the values that `value` gives, and memory has `cells`.
    pub fn input(&self, value: &dyn Fn(Term) -> Bits, cells: &BTreeMap<u64, u64>) -> Input {
        let (word, mut objects) = (|term| value(term).low_word(), Vec::<Object>::new());
        let mut lane = |argument: &Argument| match argument.pointer.map(|index| self.extents[index]) {
            _ if word(argument.poison) == 1 => Lane::Poison.into(),
            _ if word(argument.undef) == 1 => Lane::Undef.into(),
            Some(extent) if [extent.address, extent.below, extent.above].map(word) != [0; 3] => {
                let (address, below) = (value(extent.address), value(extent.below));
                let offset = below.low_signed() as u64;
                let object = Object::zeroed(address.sub(&below).low_word(), below.add(&value(extent.above)).low_word());
                let known = objects.iter().position(|other| *other == object);
                objects.extend(known.is_none().then_some(object));
                Value::Pointer { object: known.unwrap_or(objects.len() - 1), offset }
            }
            _ => Lane::Bits(value(argument.bits)).into(),
        };
        let args = self.args.iter().map(|lanes| lanes.iter().map(&mut lane).collect()).collect();
        for (address, cell) in cells {
            let byte = match *cell {
                cell if self.poison_input && cell & cell_of(Byte::Poison) != 0 => Byte::Poison,
                cell if self.undef_input && cell & cell_of(Byte::Undef) != 0 => Byte::Undef,
                cell => Byte::Value(cell as u8),
            };
            let holder = objects.iter_mut().find(|object| address.wrapping_sub(object.address) < object.size);
            holder.into_iter().for_each(|object| object.set(address - object.address, byte));
        }
        let mut modes: BTreeMap<Format, DenormalMode> = BTreeMap::new();
        for ((format, is_input), flags) in self.dynamic.borrow().iter() {
            let mode = modes.entry(*format).or_default();
            *(if *is_input { &mut mode.input } else { &mut mode.output }) = match flags.map(word) {
                [0, _] => Denormals::Kept,
                [_, 0] => Denormals::PreserveSign,
                _ => Denormals::PositiveZero,
            };
        }
        let denormals = modes.values().next().map_or(Denormals::Kept, |mode| mode.input);
        modes.retain(|_, mode| [mode.input, mode.output] != [denormals; 2]);
        Input { denormals, format_denormals: modes.into_iter().collect(), ..Input::new(args, objects) }
    }
}

/// The cell of concrete `objects` at an address that may depend on choices.
pub(crate) fn known_cell(g: &Graph, objects: &[Object], address: Term) -> Term {
    if let Some(address) = g.value(address) {
        return g.word(GIVEN_CELL_BITS, cell_at(objects, address.low_word()));
    }
    let mut cell = g.word(GIVEN_CELL_BITS, 0);
    for object in objects {
        for (offset, byte) in object.runs().flat_map(|(start, bytes)| (start..).zip(bytes)) {
            cell = g.ite(g.equals(address, object.address + offset), g.word(GIVEN_CELL_BITS, cell_of(*byte)), cell);
        }
    }
    cell
}
