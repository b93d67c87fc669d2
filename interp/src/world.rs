//! What both sides start from: arguments, the objects behind pointers, memory, and the run-time FP mode.

use crate::term::{Graph, Prim, Role, Term};
use crate::{Byte, Contested, Input, Object, Options, Value};
use laneproof_ir::{Bits, Denormals, Dialect, Error, Function, Lane, Result, Scalar};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

/// Bits of the number that says which argument a pointer came from; 0 is none.
pub(crate) const ORIGIN_BITS: u32 = 8;
const MOST_POINTERS: usize = 128;
pub(crate) const CELL_BITS: u32 = 10;

/// One lane of an argument.
#[derive(Clone, Copy)]
pub(crate) struct Argument {
    pub bits: Term,
    pub undef: Term,
    pub poison: Term,
    /// For a pointer, its index in [`World::extents`].
    pub pointer: Option<usize>,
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
    /// Whether a dynamic denormal mode flushes, and whether to +0.
    pub dynamic: [Term; 2],
    /// Whether a mode that is dynamic both ways flushes one way only, and whether that is its inputs.
    pub one_way: [Term; 2],
    /// The before side is LLVM IR, so its wording of a contested point holds for both sides.
    pub starts_as_ir: bool,
    /// The objects of a concrete input.
    objects: Option<Vec<Object>>,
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
    pub doubts: RefCell<BTreeSet<&'static str>>,
    pub contested: RefCell<BTreeSet<Contested>>,
}

pub(crate) fn cell_of(byte: Byte) -> u64 {
    match byte {
        Byte::Value(value) => value.into(),
        Byte::Undef => 1 << 8,
        Byte::Poison => 1 << 9,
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
        Value::Pointer { object, offset } => {
            let Object { address, size, .. } = objects[*object];
            (Bits::new(width, address.wrapping_add(*offset)), [0, 0, *offset, size.wrapping_sub(*offset)])
        }
    }
}

/// Refuses an input that does not have the function's types.
pub(crate) fn check_input(function: &Function, input: &Input) -> Result<()> {
    let fits = |(ty, value): (&Scalar, &Value)| match value {
        Value::Lane(lane) => lane.bits().is_none_or(|bits| bits.width() == ty.width()),
        Value::Pointer { object, .. } => ty.is_pointer() && *object < input.objects.len(),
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
        let dynamic = match input.map(|input| input.denormals) {
            Some(mode) => [g.truth(mode != Denormals::Kept), g.truth(mode == Denormals::PositiveZero)],
            None => [g.fresh(Role::Input, 1), g.fresh(Role::Input, 1)],
        };
        let mut world = World {
            args: Vec::new(),
            extents: Vec::new(),
            dynamic,
            one_way: [(); 2].map(|()| g.fresh(Role::AfterOnce, 1)),
            starts_as_ir: function.dialect == Dialect::Ir,
            objects: input.map(|input| input.objects.clone()),
            undef_input: options.undef_input && !in_registers,
            poison_input: options.poison_input && !in_registers,
            generous: false,
            narrowed: false,
            exact_only: false,
            inexact: RefCell::default(),
            facts: RefCell::default(),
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
        Argument { bits, undef: g.word(1, undef), poison: g.word(1, poison), pointer }
    }

    fn unknown(&mut self, g: &Graph, ty: Scalar, noundef: bool) -> Argument {
        let flag = |allowed: bool| if allowed && !noundef { g.fresh(Role::Input, 1) } else { Term::FALSE };
        let (bits, undef, poison) = (g.fresh(Role::Input, ty.width()), flag(self.undef_input), flag(self.poison_input));
        // No object is as large as half of the address space.
        let size = || g.resize(true, g.fresh(Role::Input, ty.width() - 1), ty.width());
        let pointer = ty.is_pointer().then(|| self.add(ty, bits, size(), size()));
        Argument { bits, undef, poison, pointer }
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
            let fits = g.and_not(g.ule(start, end), g.sign(g.add(extent.below, extent.above)));
            let spares_null = g.ite(g.is_zero(extent.address), is_empty, g.not(g.is_zero(start)));
            conditions.push(g.not(g.and(fits, g.or(g.truth(extent.null_is_valid), spares_null))));
            for (other_start, other_end) in self.extents[..index].iter().map(ends) {
                let same = g.and(g.eq(start, other_start), g.eq(end, other_end));
                conditions.push(g.not(g.any([same, g.ule(end, other_start), g.ule(other_end, start)])));
            }
        }
        conditions
    }

    /// The byte at `address` on entry: its bits, whether it is undef, and whether it is poison.
    pub fn initial_byte(&self, g: &Graph, address: Term) -> [Term; 3] {
        let Some(objects) = &self.objects else {
            let cell = g.apply(Prim::Memory(0), CELL_BITS, &[address]);
            let flag = |allowed: bool, index| if allowed { g.bit(cell, index) } else { Term::FALSE };
            return [g.extract(cell, 0, 8), flag(self.undef_input, 8), flag(self.poison_input, 9)];
        };
        let cell = known_cell(g, objects, address);
        [g.extract(cell, 0, 8), g.bit(cell, 8), g.bit(cell, 9)]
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
        let denormals = match self.dynamic.map(word) {
            [0, _] => Denormals::Kept,
            [_, 0] => Denormals::PreserveSign,
            _ => Denormals::PositiveZero,
        };
        Input { denormals, ..Input::new(args, objects) }
    }
}

/// The cell of concrete `objects` at an address that may depend on choices.
pub(crate) fn known_cell(g: &Graph, objects: &[Object], address: Term) -> Term {
    if let Some(address) = g.value(address) {
        return g.word(CELL_BITS, cell_at(objects, address.low_word()));
    }
    let mut cell = g.word(CELL_BITS, 0);
    for object in objects {
        for (offset, byte) in object.runs().flat_map(|(start, bytes)| (start..).zip(bytes)) {
            cell = g.ite(g.equals(address, object.address + offset), g.word(CELL_BITS, cell_of(*byte)), cell);
        }
    }
    cell
}
