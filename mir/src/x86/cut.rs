//! How a value is cut into the parts that a calling convention places.

use super::features::{self, Level};
use crate::convention::{Call, Place};
use crate::registers::Span;
use laneproof_ir::formula::{Builder, lane_width};
use laneproof_ir::{Format, Result, Type};

/// How a scalar or vector is cut into parts that each have a place.
#[derive(Clone, Copy)]
pub enum Cut {
    Lanes,
    /// With the bits from one lane to the next, and those of each register.
    Vectors {
        stride: u32,
        size: u32,
    },
}

pub fn cut(builder: &Builder, call: &Call, ty: &Type) -> Result<Cut> {
    let is_known = matches!(ty.format(), None | Some(Format::Half | Format::Single | Format::Double));
    let needs_vectors = ty.format().is_some() || ty.shape().is_some();
    if !is_known || needs_vectors && features::level(call) == Some(Level::NoVectors) {
        return call.refuse_type(builder, ty);
    }
    if ty.shape().is_none() {
        return Ok(Cut::Lanes);
    }
    let (count, width, is_half) = (ty.lane_count() as u32, lane_width(ty), ty.format() == Some(Format::Half));
    // Lanes that no register has are widened, but only if a power of two of them then fills one register.
    let is_promoted = ![8, 16, 32, 64].contains(&width);
    let stride = if is_promoted { width.next_power_of_two().max(128 / count).max(8) } else { width };
    let size = stride * count.next_power_of_two();
    if !is_half && (count == 1 || stride > 64 || !count.is_power_of_two() && (is_promoted || size < 128)) {
        return Ok(Cut::Lanes);
    }
    let most = match features::level(call) {
        _ if size <= 128 => 128,
        Some(Level::Sse) => 128,
        Some(Level::Avx) => 256,
        Some(Level::Avx512) if width == 1 => 256,
        Some(Level::Avx512 | Level::Avx512Bytes) if size == 256 || features::passes_512_bits(call) => 512,
        _ => return call.refuse_type(builder, ty),
    };
    let is_in_vectors = size <= most || count.is_power_of_two() && !is_promoted;
    if is_half && (count == 1 || !is_in_vectors) {
        return call.refuse_type(builder, ty);
    }
    Ok(if is_in_vectors { Cut::Vectors { stride, size: size.clamp(128, most) } } else { Cut::Lanes })
}

impl Cut {
    /// The bits from one lane to the next, and the lanes of a part.
    pub fn lanes(self) -> (u32, u32) {
        match self {
            Cut::Lanes => (0, 1),
            Cut::Vectors { stride, size } => (stride, size / stride),
        }
    }

    /// `next` gives the place of each part in turn.
    pub fn place(self, ty: &Type, mut next: impl FnMut() -> Result<Span>) -> Result<Place> {
        let ((stride, each), count) = (self.lanes(), ty.lane_count() as u32);
        let registers: Vec<Span> = (0..count.div_ceil(each)).map(|_| next()).collect::<Result<_>>()?;
        let lane = |index: u32| {
            let register = &registers[(index / each) as usize];
            Span::new(&register.file, register.low + index % each * stride, lane_width(ty))
        };
        Ok(Place { lanes: (0..count).map(lane).collect(), registers, extension: None })
    }
}
