//! Inputs that favour the edges, the program's own constants, and lanes that equal each other.

use crate::Random;
use crate::builder::typing::takes_indices;
use crate::edges::{converted, edge, related, uniform};
use crate::objects::Need;
use laneproof_interp::{Byte, Input, Object, Value};
use laneproof_ir::{Attrs, Bits, Denormals, Dialect, Format, Function, Lane, Operand, Scalar};

/// What the lanes and bytes of an input may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Values {
    /// Only what real code can be handed: no undef, poison or null, and objects that hold every access.
    Plain,
    All,
}

/// Draws inputs for one function, or for both sides of a rewrite.
#[derive(Clone, Debug)]
pub struct Inputs {
    pub undef: bool,
    pub poison: bool,
    values: Values,
    params: Vec<Parameter>,
    constants: Vec<(Scalar, Bits)>,
    /// The lane types of all values: an integer may be a float's bits, or several narrower lanes.
    elements: Vec<Scalar>,
    big_endian: bool,
    is_dynamic: bool,
}

#[derive(Clone, Debug)]
struct Parameter {
    lanes: Vec<Scalar>,
    attrs: Attrs,
    need: Option<Need>,
}

/// What is decided once per input, so that whole inputs are of one kind.
#[derive(Clone, Copy)]
struct Style {
    /// Of eight lanes, how many are uniform bits.
    uniform: usize,
    hole: Option<(Hole, usize)>,
}

#[derive(Clone, Copy)]
enum Hole {
    Undef,
    Poison,
}

impl Inputs {
    /// The parameters are those of the first function. Panics if there is none.
    pub fn new(functions: &[&Function], values: Values) -> Inputs {
        let first = functions[0];
        let params = first.params.iter().enumerate().map(|(index, param)| {
            let lanes = param.ty.lane_types();
            let need = lanes.iter().any(|lane| lane.is_pointer()).then(|| Need::of(functions, index));
            Parameter { lanes, attrs: param.attrs.clone(), need }
        });
        let (mut constants, mut elements) = (Vec::new(), Vec::new());
        for function in functions {
            elements.extend(function.operands().filter_map(|operand| function.type_of(operand).element()));
            for constant in data_operands(function).filter_map(Operand::constant) {
                let lanes = constant.ty.lane_types().into_iter().zip(constant.lanes.iter());
                constants.extend(lanes.filter_map(|(element, lane)| Some((element, lane.bits()?.clone()))));
            }
        }
        constants.retain(|(element, _)| element.width() > 1);
        constants.dedup();
        elements.retain(|element| element.width() > 1);
        elements.sort_unstable();
        elements.dedup();
        let modes = Format::ALL.map(|format| first.mode.denormals(format));
        let has_holes = values == Values::All && first.dialect == Dialect::Ir;
        Inputs {
            undef: has_holes,
            poison: has_holes,
            values,
            params: params.collect(),
            constants,
            elements,
            big_endian: first.layout.big_endian() == Some(true),
            is_dynamic: modes.iter().any(|mode| [mode.input, mode.output].contains(&Denormals::Dynamic)),
        }
    }

    pub fn batch(&self, count: usize, random: &mut Random) -> Vec<Input> {
        (0..count).map(|_| self.draw(random)).collect()
    }

    pub fn draw(&self, random: &mut Random) -> Input {
        let hole = match random.below(8) {
            0 if self.undef => Some(Hole::Undef),
            1 if self.poison => Some(Hole::Poison),
            _ => None,
        };
        let style = Style {
            uniform: *random.pick(&[0, 0, 0, 1, 1, 4, 8, 8]),
            hole: hole.map(|hole| (hole, *random.pick(&[2, 4, 12]))),
        };
        let mut input = Input::default();
        let mut drawn = Vec::new();
        let shared = self.shared_object(style, random, &mut input.objects);
        for param in &self.params {
            let is_splat = param.lanes.len() > 1 && random.one_in(8);
            let mut lanes: Vec<Value> = Vec::with_capacity(param.lanes.len());
            for (index, element) in param.lanes.iter().enumerate() {
                lanes.push(match (style.hole, &param.need) {
                    (Some((hole, odds)), _) if !param.attrs.noundef && random.one_in(odds) => hole.lane().into(),
                    _ if is_splat && index > 0 && param.lanes[0] == *element => lanes[0].clone(),
                    (_, Some(need)) if element.is_pointer() => match shared.filter(|_| !param.attrs.noalias) {
                        Some((offset, step)) => {
                            Value::Pointer { object: 0, offset: offset + step * random.below(2) as u64 }
                        }
                        None => self.pointer(element.width(), need, style, random, &mut input.objects),
                    },
                    _ => Lane::Bits(self.permitted(*element, &param.attrs, style, &mut drawn, random)).into(),
                });
            }
            input.args.push(lanes);
        }
        if self.is_dynamic && self.values == Values::All {
            input.denormals = *random.pick(&[Denormals::Kept, Denormals::PreserveSign, Denormals::PositiveZero]);
        }
        input
    }

    /// Now and then, one object for all pointers: its first offset, and a step to another.
    fn shared_object(&self, style: Style, random: &mut Random, objects: &mut Vec<Object>) -> Option<(u64, u64)> {
        let mut needs = self.params.iter().filter_map(|param| param.need.as_ref());
        let (first, second) = (needs.next()?, needs.next().filter(|_| random.one_in(3))?);
        let need = needs.fold(first.joined(second), |all, need| all.joined(need));
        let step = need.align.min(4096);
        let (object, offset) = need.object(0, step as i64, self.big_endian, random);
        objects.push(with_holes(object, style, random));
        Some((offset, step))
    }

    fn pointer(&self, bits: u32, need: &Need, style: Style, random: &mut Random, objects: &mut Vec<Object>) -> Value {
        // An object that ends early tells an access to a lane that is off from none.
        let spare = match random.below(32) {
            0 if self.values == Values::All => return Lane::Bits(Bits::zero(bits)).into(),
            1..=5 if self.values == Values::All => -1 - random.below(need.bytes.end as usize) as i64,
            6..=15 => 16,
            _ => 0,
        };
        let (object, offset) = need.object(objects.len(), spare, self.big_endian, random);
        objects.push(with_holes(object, style, random));
        Value::Pointer { object: objects.len() - 1, offset }
    }

    /// A lane that its attributes do not turn into poison, if one is easy to find.
    fn permitted(
        &self,
        element: Scalar,
        attrs: &Attrs,
        style: Style,
        drawn: &mut Vec<(Scalar, Bits)>,
        random: &mut Random,
    ) -> Bits {
        let is_excluded = |bits: &Bits| {
            element.format().is_some_and(|format| format.classify(bits.low_word()) & attrs.nofpclass != 0)
        };
        let mut bits = self.lane(element, style, drawn, random);
        for _ in 0..32 {
            if !is_excluded(&bits) {
                break;
            }
            bits = edge(element, random);
        }
        let within = |(low, high): &(Bits, Bits)| bits.sub(low).cmp_unsigned(&high.sub(low)).is_lt();
        if !attrs.ranges.is_empty() && !attrs.ranges.iter().any(within) {
            let (low, high) = random.pick(&attrs.ranges);
            bits = if low == high { bits } else { low.add(&bits.urem(&high.sub(low))) };
        }
        drawn.push((element, bits.clone()));
        bits
    }

    fn lane(&self, element: Scalar, style: Style, drawn: &[(Scalar, Bits)], random: &mut Random) -> Bits {
        let width = element.width();
        if width == 1 || random.below(8) < style.uniform {
            return uniform(width, random);
        }
        let near = |known: &[(Scalar, Bits)], random: &mut Random| {
            let (from, bits) = random.pick(known);
            let is_cast = from.width() == width && from.is_int() != element.is_int() && !random.one_in(4);
            related(&if is_cast { bits.clone() } else { converted(bits, *from, element) }, element, random)
        };
        match random.below(12) {
            0..=2 if !self.constants.is_empty() => near(&self.constants, random),
            3..=5 if !drawn.is_empty() => near(drawn, random),
            6..=8 if self.elements.len() > 1 => {
                let other = *random.pick(&self.elements);
                if width.is_multiple_of(other.width()) && width <= 128 {
                    (1..width / other.width()).fold(edge(other, random), |low, _| edge(other, random).concat(&low))
                } else {
                    edge(element, random)
                }
            }
            _ => edge(element, random),
        }
    }
}

impl Hole {
    fn lane(self) -> Lane {
        match self {
            Hole::Undef => Lane::Undef,
            Hole::Poison => Lane::Poison,
        }
    }
}

fn with_holes(mut object: Object, style: Style, random: &mut Random) -> Object {
    let Some((hole, odds)) = style.hole else { return object };
    let byte = if hole.lane() == Lane::Undef { Byte::Undef } else { Byte::Poison };
    for offset in (0..object.size).filter(|_| random.one_in(4 * odds)) {
        object.set(offset, byte);
    }
    object
}

/// The operands but shuffle masks and lane indices, which no input is compared with.
fn data_operands(function: &Function) -> impl Iterator<Item = &Operand> {
    function.body.iter().flat_map(|inst| &inst.args[..inst.args.len() - usize::from(takes_indices(inst.op))])
}
