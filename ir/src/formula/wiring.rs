//! Cuts values apart and joins them. Lane 0 and the first part are the low bits, whatever the byte order.

use super::builder::{Builder, bits_of, int_like, lane_width, number};
use crate::{Constant, Op, Operand, Result, Type};

/// Some bits of a value.
#[derive(Clone, PartialEq)]
pub struct Piece {
    pub value: Operand,
    pub low: u32,
    pub width: u32,
}

/// The bits `low..low + width` of a row of pieces.
pub fn window(pieces: &[Piece], low: u32, width: u32) -> Vec<Piece> {
    let mut end = 0;
    let overlaps = pieces.iter().filter_map(|piece| {
        let start = end;
        end += piece.width;
        let (from, to) = (start.max(low), end.min(low + width));
        (from < to).then(|| Piece { value: piece.value.clone(), low: piece.low + from - start, width: to - from })
    });
    overlaps.collect()
}

impl Builder {
    pub fn whole(&self, value: &Operand) -> Piece {
        Piece { value: value.clone(), low: 0, width: self.function.type_of(value).width() }
    }

    pub fn lane(&mut self, vector: &Operand, index: u32) -> Result<Operand> {
        let (Type::Vector(_, element) | Type::Scalable { element, .. }) = self.ty(vector) else {
            return Ok(vector.clone());
        };
        if let Some(constant) = vector.constant() {
            return Ok(Constant::splat(element.into(), constant.lanes[index as usize].clone()).into());
        }
        let built = self.function.definition(vector).filter(|inst| inst.op == Op::BuildVector);
        match built.map(|inst| inst.args[index as usize].clone()).filter(|lane| self.ty(lane) == element.into()) {
            Some(lane) => Ok(lane),
            None => self.wire(
                Op::ExtractElement,
                element.into(),
                vec![vector.clone(), number(&Type::int(32), index.into())],
            ),
        }
    }

    pub fn lanes(&mut self, vector: &Operand) -> Result<Vec<Operand>> {
        (0..self.ty(vector).lane_count() as u32).map(|index| self.lane(vector, index)).collect()
    }

    /// A value of the shape of `ty` from its lanes.
    pub fn vector(&mut self, lanes: Vec<Operand>, ty: &Type) -> Result<Operand> {
        if let ([only], None) = (&lanes[..], ty.shape()) {
            return Ok(only.clone());
        }
        let inst = self.typed(Op::BuildVector, crate::Flags::NONE, lanes, Some(ty))?;
        self.function.check(&inst).map_err(|message| self.invalid(message))?;
        let literal = |arg: &Operand| arg.constant().filter(|lane| lane.ty.element() == inst.ty.element()).cloned();
        match inst.args.iter().map(literal).collect::<Option<Vec<_>>>() {
            Some(lanes) => Ok(Constant::new(inst.ty, lanes.iter().map(|lane| lane.lanes[0].clone())).into()),
            None => self.push(inst),
        }
    }

    /// Records that `part` is the bits of `whole` from `low` on, so that joining it to its neighbours gives `whole`.
    pub fn record_cut(&mut self, part: Operand, whole: Operand, low: u32) {
        self.known.late_cuts.push(part.clone());
        self.known.cuts.insert(part, (whole, low));
    }

    /// Some bits of a scalar.
    fn cut(&mut self, value: &Operand, low: u32, width: u32) -> Result<Operand> {
        let ty = int_like(&self.ty(value));
        if width == ty.width() {
            return Ok(value.clone());
        }
        let value = self.int(value)?;
        if let Some((source, first)) = self.known.cuts.get(&value).cloned() {
            return self.cut(&source, first + low, width);
        }
        if let Some(parts) = self.known.joins.get(&value).filter(|_| self.without_poison) {
            let parts: Vec<Piece> = parts.iter().map(|part| self.whole(part)).collect();
            return self.assemble(&window(&parts, low, width), &Type::int(width));
        }
        let shifted = self.wire(Op::LShr, ty.clone(), vec![value.clone(), number(&ty, low.into())])?;
        let part = self.wire(Op::Trunc, Type::int(width), vec![shifted])?;
        if part.constant().is_none() {
            self.known.cuts.insert(part.clone(), (value, low));
        }
        Ok(part)
    }

    fn concatenate(&mut self, parts: Vec<Operand>, ty: &Type) -> Result<Operand> {
        if let [only] = &parts[..] {
            return Ok(only.clone());
        }
        let parts = parts.iter().map(|part| self.int(part)).collect::<Result<Vec<_>>>()?;
        if let Some((source, first)) = self.known.cuts.get(&parts[0]).cloned() {
            let follows = |next, part: &Operand| {
                (self.known.cuts.get(part) == Some(&(source.clone(), next))).then(|| next + self.ty(part).width())
            };
            if parts.iter().try_fold(first, follows).is_some() {
                return self.cut(&source, first, ty.width());
            }
        }
        let (mut joined, mut low) = (number(ty, 0), 0);
        for part in &parts {
            let wide = self.wire(Op::ZExt, ty.clone(), vec![part.clone()])?;
            let placed = self.wire(Op::Shl, ty.clone(), vec![wide, number(ty, low.into())])?;
            joined = if low == 0 { placed } else { self.wire(Op::Or, ty.clone(), vec![joined, placed])? };
            low += self.ty(part).width();
        }
        if bits_of(&joined).is_none() {
            self.known.joins.insert(joined.clone(), parts);
        }
        Ok(joined)
    }

    /// A value of the shape of `ty` with the bits of `pieces`. Whole lanes keep their type.
    pub fn assemble(&mut self, pieces: &[Piece], ty: &Type) -> Result<Operand> {
        let (total, lane) = (pieces.iter().map(|piece| u64::from(piece.width)).sum::<u64>(), lane_width(ty));
        if total != ty.width().into() {
            return Err(self.invalid(format!("{total} bits stand where {} are needed", ty.width())));
        }
        if let [only] = pieces
            && int_like(&self.ty(&only.value)) == int_like(ty)
        {
            return Ok(only.value.clone());
        }
        if let Some(count) = ty.shape() {
            let lanes = (0..count).map(|index| self.assemble(&window(pieces, index * lane, lane), &Type::int(lane)));
            let lanes = lanes.collect::<Result<_>>()?;
            return self.vector(lanes, ty);
        }
        let mut parts = Vec::new();
        for piece in pieces {
            let (step, end) = (lane_width(&self.ty(&piece.value)), piece.low + piece.width);
            for index in piece.low / step..end.div_ceil(step) {
                let (source, start) = (self.lane(&piece.value, index)?, index * step);
                let from = piece.low.max(start);
                parts.push(self.cut(&source, from - start, end.min(start + step) - from)?);
            }
        }
        self.concatenate(parts, &int_like(ty))
    }

    pub fn slice(&mut self, value: &Operand, low: u32, ty: &Type) -> Result<Operand> {
        self.assemble(&window(&[self.whole(value)], low, ty.width()), ty)
    }

    pub fn join(&mut self, parts: &[Operand], ty: &Type) -> Result<Operand> {
        let pieces: Vec<Piece> = parts.iter().map(|part| self.whole(part)).collect();
        self.assemble(&pieces, ty)
    }

    /// `base` with `part` in place of its bits from `low` on.
    pub fn overwrite(&mut self, base: &Operand, low: u32, part: &Operand) -> Result<Operand> {
        let (ty, base, part) = (self.ty(base), [self.whole(base)], self.whole(part));
        let above = window(&base, low + part.width, ty.width());
        self.assemble(&[window(&base, 0, low), vec![part], above].concat(), &ty)
    }
}
