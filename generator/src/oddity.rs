//! How far the types of a function are from those that a target's users write.

use laneproof_ir::{Function, Operand, Scalar, Target, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Oddity {
    Usual,
    /// A vector that fills no register, such as `<2 x i8>`.
    Narrow,
    /// A width or a length that is no power of two, lanes below a byte, or a vector of one lane.
    Odd,
}

impl Oddity {
    pub fn of_type(ty: &Type, target: Option<&Target>) -> Oddity {
        let Some(element) = ty.element() else {
            return ty.lane_types().into_iter().map(Oddity::of_lane).max().unwrap_or(Oddity::Usual);
        };
        let register = target.map_or(64, |target| target.isa.facts().narrowest_vector);
        let of_shape = match ty.shape().filter(|_| !ty.is_scalable()) {
            Some(lanes) if lanes == 1 || !lanes.is_power_of_two() => Oddity::Odd,
            Some(_) if element != Scalar::BOOL && ty.width() < register => Oddity::Narrow,
            _ => Oddity::Usual,
        };
        of_shape.max(Oddity::of_lane(element))
    }

    fn of_lane(lane: Scalar) -> Oddity {
        match lane {
            Scalar::Int(1 | 8 | 16 | 32 | 64 | 128) | Scalar::Float(_) | Scalar::Pointer { .. } => Oddity::Usual,
            Scalar::Int(_) | Scalar::Wide(_) => Oddity::Odd,
        }
    }

    /// That of its oddest value, constants included.
    pub fn of(function: &Function, target: Option<&Target>) -> Oddity {
        Oddity::of_values(function, target).max().unwrap_or(Oddity::Usual)
    }

    pub fn of_values(function: &Function, target: Option<&Target>) -> impl Iterator<Item = Oddity> {
        let constants = function.operands().filter_map(Operand::constant).map(|constant| &constant.ty);
        let types = function.params.iter().map(|param| &param.ty).chain(function.body.iter().map(|inst| &inst.ty));
        types.chain(constants).map(move |ty| Oddity::of_type(ty, target))
    }
}

#[test]
fn a_constant_that_is_only_returned_counts() {
    let text = "define <3 x i16> @f() {\nret <3 x i16> zeroinitializer\n}";
    let function = laneproof_ir::ll::read(text).unwrap().definitions.remove(0).function.unwrap();
    assert_eq!(Oddity::of(&function, None), Oddity::Odd);
}
