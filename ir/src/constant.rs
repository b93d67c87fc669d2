use crate::types::braced;
use crate::{Bits, Scalar, Type};
use std::fmt;
use std::sync::Arc;

/// One lane of a constant. The only pointer constant is null, which is zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Bits(Bits),
    Undef,
    Poison,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub ty: Type,
    pub lanes: Arc<[Lane]>,
}

impl Lane {
    pub fn bits(&self) -> Option<&Bits> {
        if let Lane::Bits(bits) = self { Some(bits) } else { None }
    }

    /// The lane as LLVM IR writes it, without its type.
    pub fn literal(&self, ty: Scalar) -> String {
        match (self, ty) {
            (Lane::Undef, _) => "undef".into(),
            (Lane::Poison, _) => "poison".into(),
            (Lane::Bits(bits), Scalar::BOOL) => (!bits.is_zero()).to_string(),
            (Lane::Bits(bits), Scalar::Int(_)) => bits.signed_decimal(),
            (Lane::Bits(bits), Scalar::Float(format)) => format.literal(bits.low_word()),
            (Lane::Bits(bits), Scalar::Wide(format)) => format.literal(bits),
            (Lane::Bits(_), Scalar::Pointer { .. }) => "null".into(),
        }
    }

    /// The lane for people: floats as value and bits, large integers with their bits.
    pub fn describe(&self, ty: Scalar) -> String {
        match (self, ty) {
            (Lane::Bits(bits), Scalar::Float(format)) => format.describe(bits.low_word()),
            (Lane::Bits(bits), Scalar::Int(width)) if width > 64 && bits.abs().significant_bits() > 64 => {
                bits.to_string()
            }
            (Lane::Bits(bits), Scalar::Int(_)) if bits.abs().significant_bits() > 6 => {
                format!("{} {bits}", bits.signed_decimal())
            }
            _ => self.literal(ty),
        }
    }
}

impl Constant {
    pub fn new(ty: Type, lanes: impl IntoIterator<Item = Lane>) -> Self {
        Self { ty, lanes: lanes.into_iter().collect() }
    }

    /// `lane` in every lane.
    pub fn splat(ty: Type, lane: Lane) -> Self {
        let count = ty.lane_count();
        Self::new(ty, std::iter::repeat_n(lane, count))
    }

    /// The bits of `value`, truncated or sign-extended, in every lane.
    pub fn int(ty: Type, value: i64) -> Self {
        let lanes = ty.lane_types().into_iter().map(|lane| Lane::Bits(Bits::signed(lane.width(), value)));
        Self::new(ty, lanes)
    }

    /// A shuffle mask, in which `None` is an unspecified lane.
    pub fn mask(entries: impl IntoIterator<Item = Option<u32>>) -> Self {
        let lane = |entry: Option<u32>| entry.map_or(Lane::Poison, |index| Lane::Bits(Bits::new(32, index.into())));
        let lanes: Arc<[Lane]> = entries.into_iter().map(lane).collect();
        Self { ty: Type::Vector(lanes.len() as u32, Scalar::Int(32)), lanes }
    }

    /// The bits of every lane, if all lanes have the same.
    pub fn splat_bits(&self) -> Option<&Bits> {
        let first = self.lanes.first()?;
        self.lanes.iter().all(|lane| lane == first).then(|| first.bits())?
    }
}

/// Writes lanes of type `ty`, naming the types of its members by `spell`.
pub(crate) fn literal(ty: &Type, lanes: &[Lane], spell: &dyn Fn(&Type) -> String) -> String {
    let member = |index: u64| {
        let (field, first) = ty.member(&[index as u32]).expect("the index is in range");
        format!("{} {}", spell(field), literal(field, &lanes[first..first + field.lane_count()], spell))
    };
    match ty {
        Type::Scalar(element) => lanes[0].literal(*element),
        _ if lanes.iter().all(|lane| lane.bits().is_some_and(Bits::is_zero)) => "zeroinitializer".into(),
        _ if lanes.iter().all(|lane| *lane == Lane::Undef) => "undef".into(),
        _ if lanes.iter().all(|lane| *lane == Lane::Poison) => "poison".into(),
        Type::Scalable { element, .. } if lanes.iter().all(|lane| *lane == lanes[0]) => {
            format!("splat ({} {})", spell(&Type::Scalar(*element)), lanes[0].literal(*element))
        }
        Type::Vector(_, element) | Type::Scalable { element, .. } => {
            let spelled = spell(&Type::Scalar(*element));
            let lanes: Vec<_> = lanes.iter().map(|lane| format!("{spelled} {}", lane.literal(*element))).collect();
            format!("<{}>", lanes.join(", "))
        }
        Type::Array(length, _) => format!("[{}]", (0..*length).map(member).collect::<Vec<_>>().join(", ")),
        Type::Struct { fields, packed } => braced((0..fields.len() as u64).map(member), *packed),
        Type::Void => String::new(),
    }
}

/// The constant as LLVM IR writes it, without its own type.
impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&literal(&self.ty, &self.lanes, &Type::to_string))
    }
}
