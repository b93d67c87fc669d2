//! Draws types: mostly those of real registers, sometimes odd ones.

use crate::{Builder, Profile};
use laneproof_ir::signature::Kind;
use laneproof_ir::{Format, Scalar, Type};

const WIDTHS: &[(usize, u32)] = &[(3, 1), (6, 8), (6, 16), (8, 32), (4, 64)];
const ODD_WIDTHS: &[u32] = &[2, 3, 4, 5, 6, 7, 9, 12, 15, 17, 24, 31, 33, 48, 63, 65, 128];
const ODD_LANE_COUNTS: &[u32] = &[1, 1, 3, 3, 5, 6, 7, 9, 12];
const FORMATS: &[(usize, Format)] = &[(10, Format::Single), (5, Format::Half), (5, Format::Double)];
const LANE_COUNTS: &[(usize, u32)] =
    &[(10, 2), (14, 4), (8, 8), (4, 16), (1, 32), (1, 1), (2, 3), (1, 5), (1, 6), (1, 7)];

/// Whether the generator has constants and operations for such lanes.
pub(crate) fn is_number(element: Scalar) -> bool {
    matches!(element, Scalar::Int(_) | Scalar::Float(_))
}

/// A scalar, or a vector of that many lanes, perhaps times `vscale`.
pub(crate) fn shaped(shape: Option<u32>, element: Scalar, is_scalable: bool) -> Type {
    match shape {
        Some(least) if is_scalable => Type::Scalable { least, vscale: 1, element },
        _ => Type::shaped(shape, element),
    }
}

impl Builder<'_, '_> {
    fn int_element(&mut self) -> Scalar {
        Scalar::Int(match self.settings.profile {
            Profile::Tiny => 1 + self.random.below(3) as u32,
            Profile::Odd if self.random.one_in(2) => *self.random.pick(ODD_WIDTHS),
            _ if self.random.one_in(8) => *self.random.pick(ODD_WIDTHS),
            _ => *self.random.weighted(WIDTHS),
        })
    }

    fn float_element(&mut self) -> Scalar {
        // Back ends differ widely in what they accept of bfloat.
        let is_brain = self.settings.target.is_none() && self.random.one_in(24);
        Scalar::Float(if is_brain { Format::BFloat } else { *self.random.weighted(FORMATS) })
    }

    /// A lane type of that kind, often one that the function has already.
    pub fn element(&mut self, kind: Kind) -> Scalar {
        if self.random.one_in(3) {
            let elements = self.function.params.iter().filter_map(|param| param.ty.element());
            let fitting = elements.filter(|element| kind.admits(*element) && is_number(*element));
            if let Some(element) = self.random.choose(fitting) {
                return element;
            }
        }
        match kind {
            Kind::Exactly(element) => element,
            Kind::Pointer => Scalar::POINTER,
            Kind::Int | Kind::IntOrPointer => self.int_element(),
            Kind::Float => self.float_element(),
            _ if self.random.below(10) < self.settings.profile.floats_and_vectors().0 => self.float_element(),
            _ => self.int_element(),
        }
    }

    /// A vector length: often that of `near`, its half or its double, or one that fills a register.
    pub fn lane_count(&mut self, element: Scalar, near: Option<u32>) -> u32 {
        let count = match (self.random.below(8), near) {
            _ if self.settings.profile == Profile::Tiny => 2 - u32::from(self.random.one_in(6)),
            (0..=2, Some(near)) => near,
            _ if self.settings.profile == Profile::Odd && self.random.one_in(2) => *self.random.pick(ODD_LANE_COUNTS),
            (3, Some(near)) => near * 2,
            (4, Some(near)) => near / 2,
            (0..=5, _) if element.width() >= 8 => self.random.pick(&[64, 128, 128, 128, 256]) / element.width(),
            _ => *self.random.weighted(LANE_COUNTS),
        };
        count.max(1)
    }

    pub fn shape(&mut self, element: Scalar) -> Option<u32> {
        let is_vector = self.random.below(10) < self.settings.profile.floats_and_vectors().1;
        is_vector.then(|| self.lane_count(element, None))
    }

    pub fn any_type(&mut self) -> Type {
        if self.settings.has_all_intrinsics()
            && self.random.one_in(2)
            && let Some((_, form)) = self.form(None)
        {
            return form.result.clone();
        }
        let is_scalable = self.settings.has_scalable_vectors();
        let mut draw = || {
            let element = self.element(Kind::Number);
            Some(shaped(self.shape(element), element, is_scalable)).filter(|ty| self.settings.allows_type(ty))
        };
        (0..16).find_map(|_| draw()).unwrap_or(Type::BOOL)
    }

    /// Another type of the same size.
    pub fn same_size(&mut self, ty: &Type) -> Type {
        let bits = ty.width();
        let element = match self.element(Kind::Number) {
            element if bits.is_multiple_of(element.width()) => element,
            _ => Scalar::Int(bits),
        };
        let count = bits / element.width();
        Type::shaped((count > 1 || self.random.one_in(8)).then_some(count), element)
    }
}
