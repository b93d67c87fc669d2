//! The lines of one function, and the virtual registers of its values.

use crate::description::Printing;
use laneproof_ir::formula::{bits_of, lane_width};
use laneproof_ir::{Constant, Error, Format, Function, Lane, Layout, Operand, Position, Result, Scalar, Target, Type};
use rustc_hash::FxHashMap;
use std::fmt;

/// A virtual register.
#[derive(Clone)]
pub struct Value {
    pub number: usize,
    pub ty: Type,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "%{}({})", self.number, low_level(&self.ty))
    }
}

/// A vector of one lane is a scalar here.
pub fn low_level(ty: &Type) -> String {
    let lane = match ty.element() {
        Some(Scalar::Pointer { space, .. }) => format!("p{space}"),
        _ => format!("s{}", lane_width(ty)),
    };
    if ty.lane_count() > 1 { format!("<{} x {lane}>", ty.lane_count()) } else { lane }
}

pub fn listed<T: ToString>(items: &[T]) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join(", ")
}

pub struct Printer<'f> {
    pub function: &'f Function,
    pub target: &'f Target,
    pub printing: &'f Printing,
    pub release: u32,
    pub at: Position,
    pub lines: Vec<String>,
    pub count: usize,
    /// The registers of each operand: two for the pair that an overflow check makes.
    pub values: FxHashMap<Operand, Vec<Value>>,
    /// Each `alloca`, with its line in `stack:`.
    pub slots: Vec<(Operand, String)>,
}

impl<'f> Printer<'f> {
    pub fn new(function: &'f Function, target: &'f Target, printing: &'f Printing, release: u32) -> Self {
        Printer {
            function,
            target,
            printing,
            release,
            at: function.at,
            lines: Vec::new(),
            count: 0,
            values: FxHashMap::default(),
            slots: Vec::new(),
        }
    }

    pub fn refuse(&self, construct: impl fmt::Display) -> Error {
        Error::unsupported(
            self.at,
            format!("{construct} in generic MIR of LLVM {} for {}", self.release, self.target.name),
        )
    }

    pub fn check_type(&self, ty: &Type) -> Result<()> {
        let layout = Layout::of_triple(self.target.arch());
        match ty.element() {
            None | Some(Scalar::Float(Format::BFloat)) => Err(self.refuse(ty)),
            Some(lane @ Scalar::Pointer { space, .. }) if layout.pointer(space) != Some(lane) => Err(self.refuse(ty)),
            _ => Ok(()),
        }
    }

    pub fn emit_all(&mut self, types: &[Type], text: String) -> Result<Vec<Value>> {
        types.iter().try_for_each(|ty| self.check_type(ty))?;
        let values: Vec<Value> =
            types.iter().zip(self.count..).map(|(ty, number)| Value { number, ty: ty.clone() }).collect();
        let defs: Vec<_> =
            values.iter().map(|value| format!("%{}:_({})", value.number, low_level(&value.ty))).collect();
        self.count += values.len();
        self.lines.push(if defs.is_empty() { text } else { format!("{} = {text}", listed(&defs)) });
        Ok(values)
    }

    pub fn emit(&mut self, ty: &Type, text: String) -> Result<Value> {
        Ok(self.emit_all(std::slice::from_ref(ty), text)?.remove(0))
    }

    pub fn constant(&mut self, constant: &Constant) -> Result<Value> {
        let ty = &constant.ty;
        self.check_type(ty)?;
        let text = match (&constant.lanes[..], ty.element()) {
            (lanes, _) if lanes.iter().all(|lane| lane.bits().is_none()) => "G_IMPLICIT_DEF".into(),
            ([Lane::Bits(bits)], Some(Scalar::Float(format))) => {
                format!("G_FCONSTANT {} {}", format.name(), format.literal(bits.low_word()))
            }
            ([lane], _) => format!("G_CONSTANT i{} {}", ty.width(), lane.literal(Scalar::Int(ty.width()))),
            (lanes, element) => {
                let lane = |lane: &Lane| Constant::splat(element.map_or(Type::Void, Type::from), lane.clone()).into();
                format!("G_BUILD_VECTOR {}", listed(&self.values(&lanes.iter().map(lane).collect::<Vec<_>>())?))
            }
        };
        self.emit(ty, text)
    }

    pub fn value(&mut self, operand: &Operand) -> Result<Value> {
        match (self.values.get(operand).map(Vec::as_slice), operand) {
            (Some([value]), _) => Ok(value.clone()),
            (None, Operand::Const(constant)) => {
                let value = self.constant(constant)?;
                self.values.insert(operand.clone(), vec![value.clone()]);
                Ok(value)
            }
            _ => Err(self.refuse(self.function.type_of(operand))),
        }
    }

    pub fn values(&mut self, operands: &[Operand]) -> Result<Vec<Value>> {
        operands.iter().map(|operand| self.value(operand)).collect()
    }

    /// An index as wide as `width`, which LLVM's verifier asks for.
    pub fn index(&mut self, operand: &Operand, width: u32, extend: &str) -> Result<Value> {
        let ty = self.function.type_of(operand).with_element(Scalar::Int(width));
        if let Some(bits) = bits_of(operand) {
            let bits = if extend == "G_SEXT" { bits.resize_signed(width) } else { bits.resize(width) };
            return self.value(&Constant::splat(ty, Lane::Bits(bits)).into());
        }
        let value = self.value(operand)?;
        self.resize(value, &ty, extend)
    }

    pub fn resize(&mut self, value: Value, ty: &Type, extend: &str) -> Result<Value> {
        match ty.width().cmp(&value.ty.width()) {
            std::cmp::Ordering::Equal => Ok(value),
            std::cmp::Ordering::Less => self.emit(ty, format!("G_TRUNC {value}")),
            std::cmp::Ordering::Greater => self.emit(ty, format!("{extend} {value}")),
        }
    }
}
