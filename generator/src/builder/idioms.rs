//! Groups of instructions that source programs are full of and that independent draws rarely make.

use super::typing::Given;
use crate::Builder;
use crate::profile::Idiom;
use laneproof_ir::signature::Kind;
use laneproof_ir::{Bits, Constant, Inst, Lane, Op, Operand, Predicate, Scalar, Type};

impl Builder<'_, '_> {
    pub fn idiom(&mut self, idiom: Idiom, ty: &Type) -> Option<Operand> {
        let element = ty.element().filter(|element| !element.is_pointer())?;
        match idiom {
            Idiom::Chain | Idiom::Splat | Idiom::Spread | Idiom::LaneMask | Idiom::Load if ty.is_scalable() => None,
            Idiom::TargetIntrinsic => self.target_intrinsic(ty),
            Idiom::AnyLength => self.of_any_length(ty),
            Idiom::CompareAndSelect => self.compare_and_select(ty),
            Idiom::Chain => self.chain(ty.shape()?, element),
            Idiom::Splat => self.splat(ty.shape()?, element),
            Idiom::Spread => self.spread(ty.shape()?, element),
            Idiom::LaneMask => self.lane_mask(ty),
            Idiom::Twins => self.twins(ty),
            Idiom::Bounds => self.bounds(ty),
            Idiom::Promoted => self.promoted(ty),
            Idiom::Negation => {
                let value = self.variable(ty);
                self.negated(value)
            }
            Idiom::Load => self.load(ty),
        }
    }

    /// A type of the same shape and kind, and perhaps another lane size.
    fn resized_type(&mut self, ty: &Type) -> Type {
        let element = self.element(if ty.format().is_some() { Kind::Float } else { Kind::Int });
        Some(ty.with_element(element)).filter(|other| self.settings.allows_type(other)).unwrap_or(ty.clone())
    }

    pub fn resized(&mut self, value: Operand, ty: &Type) -> Option<Operand> {
        let from = self.function.type_of(&value);
        let op = match (ty.format().is_some(), from.width() < ty.width()) {
            _ if from == ty => return Some(value),
            (true, true) => Op::FPExt,
            (true, false) => Op::FPTrunc,
            (false, true) => *self.random.pick(&[Op::ZExt, Op::SExt]),
            (false, false) => Op::Trunc,
        };
        self.try_push(Inst::new(op, ty.clone(), vec![value]))
    }

    fn negated(&mut self, value: Operand) -> Option<Operand> {
        let ty = self.function.type_of(&value).clone();
        if ty.format().is_some() {
            return self.apply(Op::FNeg, vec![value]);
        }
        let is_complement = self.random.one_in(3);
        let constant = self.with_holes(Constant::int(ty, -i64::from(is_complement))).into();
        if is_complement {
            self.apply(Op::Xor, vec![value, constant])
        } else {
            self.apply(Op::Sub, vec![constant, value])
        }
    }

    pub fn compare(&mut self, left: Operand, right: Operand) -> Option<Operand> {
        let ty = self.function.type_of(&left);
        let is_float = ty.format().is_some();
        let any = self.random.one_in(4);
        let orders = |predicate: &Predicate| any || predicate.on_less() != predicate.on_greater();
        let predicate = self.random.choose(Predicate::all(is_float).filter(orders))?;
        let op = if is_float { Op::FCmp } else { Op::ICmp };
        self.try_push(Inst::new(op, ty.with_element(Scalar::BOOL), vec![left, right]).with_predicate(predicate))
    }

    /// A second operand for a compare: zero, another constant or a variable.
    pub fn threshold(&mut self, ty: &Type) -> Operand {
        match self.random.below(5) {
            0 => Constant::int(ty.clone(), 0).into(),
            1 | 2 => self.constant(ty).into(),
            _ => self.variable(ty),
        }
    }

    fn compare_and_select(&mut self, ty: &Type) -> Option<Operand> {
        let compared = if self.random.one_in(5) { self.resized_type(ty) } else { ty.clone() };
        let (left, right) = (self.variable(&compared), self.threshold(&compared));
        let condition = self.compare(left.clone(), right.clone())?;
        let other = if self.random.one_in(8) { left.clone() } else { right };
        let mut args = vec![condition, self.arm(left, ty)?, self.arm(other, ty)?];
        if self.random.one_in(2) {
            args.swap(1, 2);
        }
        self.apply(Op::Select, args)
    }

    fn arm(&mut self, compared: Operand, ty: &Type) -> Option<Operand> {
        if let Operand::Const(constant) = &compared {
            return Some(self.relative(constant, ty).into());
        }
        let value = self.resized(compared, ty)?;
        match self.random.below(10) {
            0 | 1 => self.negated(value),
            2 => Some(self.value(ty)),
            3 => Some(self.user_of(&value)).filter(|user| self.function.type_of(user) == ty).or(Some(value)),
            _ => Some(value),
        }
    }

    fn chain(&mut self, count: u32, element: Scalar) -> Option<Operand> {
        let (ty, scalar, lanes) = (Type::Vector(count, element), Type::Scalar(element), count as usize);
        let source_type = Type::Vector(self.lane_count(element, Some(count)), element);
        let source_type = if self.settings.allows_type(&source_type) { source_type } else { ty.clone() };
        let sources = [self.variable(&source_type), self.leaf(&source_type)];
        let mut vector = if self.random.one_in(4) { self.value(&ty) } else { self.filler(&ty) };
        let (index_type, in_order) = (self.index_type(), !self.random.one_in(3));
        let picks = self.shuffle_mask(lanes, source_type.lane_count());
        // The same operation on every lane is what a vectorizer looks for.
        let on_each = (self.random.one_in(4)).then(|| {
            *self.random.pick(if element.is_int() {
                &[Op::Add, Op::Mul, Op::Sub, Op::And][..]
            } else {
                &[Op::FAdd, Op::FMul]
            })
        });
        let length = if lanes <= 4 && self.random.one_in(2) { lanes } else { 1 + self.random.below(lanes.min(7) + 1) };
        for step in 0..length {
            let mut lane = match picks.lanes[step % lanes].bits() {
                Some(pick) if !self.random.one_in(8) => {
                    let (pick, size) = (pick.saturated() as usize, source_type.lane_count());
                    let index = match self.random.one_in(8) {
                        true => self.lane_index(index_type.clone(), size),
                        false => Constant::int(index_type.clone(), (pick % size) as i64),
                    };
                    self.apply(Op::ExtractElement, vec![sources[pick / size].clone(), index.into()])?
                }
                _ => self.value(&scalar),
            };
            if let Some(op) = on_each {
                let other = if self.random.one_in(3) { self.constant(&scalar).into() } else { self.leaf(&scalar) };
                lane = self.apply(op, vec![lane, other])?;
            }
            let index = match in_order {
                true => Constant::int(index_type.clone(), (step % lanes) as i64),
                false => self.lane_index(index_type.clone(), lanes),
            };
            vector = self.apply(Op::InsertElement, vec![vector, lane, index.into()])?;
        }
        Some(vector)
    }

    fn splat(&mut self, count: u32, element: Scalar) -> Option<Operand> {
        let ty = Type::Vector(count, element);
        let (empty, scalar) = (self.filler(&ty), self.variable(&element.into()));
        let first =
            self.apply(Op::InsertElement, vec![empty.clone(), scalar, Constant::int(Type::int(64), 0).into()])?;
        let mask = self.blurred(vec![0; count as usize], count as usize);
        self.apply(Op::ShuffleVector, vec![first, empty, mask.into()])
    }

    fn spread(&mut self, count: u32, element: Scalar) -> Option<Operand> {
        let (ty, lanes) = (Type::Vector(count, element), count as usize);
        let scale = self.random.choose([2, 2, 4, 8].into_iter().filter(|scale| lanes.is_multiple_of(*scale)))?;
        let place = if self.random.one_in(2) { scale - 1 } else { 0 };
        let source = self.variable(&ty);
        let gaps = match self.random.below(6) {
            0 => self.value(&ty),
            // Zero in some lanes, which only an analysis of each lane sees.
            1 | 2 if element.is_int() => {
                let lane = |is_on: bool| Lane::Bits(Bits::signed(element.width(), -i64::from(is_on)));
                let keep = Constant::new(ty.clone(), self.lanes_on(lanes).into_iter().map(lane));
                let value = self.leaf(&ty);
                self.apply(Op::And, vec![value, keep.into()])?
            }
            3 => self.filler(&ty),
            _ => self.with_holes(Constant::int(ty.clone(), 0)).into(),
        };
        let fixed = self.random.one_in(2).then(|| self.random.below(lanes));
        let entry = |lane: usize| if lane % scale == place { lane / scale } else { lanes + fixed.unwrap_or(lane) };
        let mask = self.blurred((0..lanes).map(entry).collect(), lanes);
        let is_node = self.settings.allows(Op::VectorShuffle) && self.random.one_in(2);
        self.apply(if is_node { Op::VectorShuffle } else { Op::ShuffleVector }, vec![source, gaps, mask.into()])
    }

    fn lane_mask(&mut self, ty: &Type) -> Option<Operand> {
        let wide = if self.random.one_in(2) { self.same_size(ty) } else { ty.clone() };
        wide.element().filter(|element| element.is_int() && element.width() > 1 && self.settings.allows_type(&wide))?;
        let (left, right) = (self.variable(&wide), self.threshold(&wide));
        let condition = self.compare(left, right)?;
        let mask = self.try_push(Inst::new(Op::SExt, wide.clone(), vec![condition]))?;
        if wide == *ty { Some(mask) } else { self.try_push(Inst::new(Op::Bitcast, ty.clone(), vec![mask])) }
    }

    fn twins(&mut self, ty: &Type) -> Option<Operand> {
        let outers: &[Op] = match ty.format() {
            Some(_) => &[Op::FAdd, Op::FMul, Op::MinNum, Op::Select, Op::ShuffleVector],
            None => &[Op::And, Op::Or, Op::Or, Op::Xor, Op::Add, Op::Sub, Op::Select, Op::ShuffleVector],
        };
        let op = *self.random.pick(outers);
        let mut outer = self.outline(op, Given::Result(ty))?;
        let at = usize::from(op == Op::Select);
        let inner_type = self.function.type_of(&outer.args[at]).clone();
        let first = self.computed(&inner_type)?;
        let mut twin = self.function.definition(&first).filter(|inst| !inst.op.reads_memory())?.clone();
        (!twin.args.is_empty() && twin.op != Op::Phi).then_some(())?;
        let changed = self.random.below(twin.args.len());
        twin.args[changed] = self.operand(&twin, changed);
        let second = self.try_push(twin)?;
        for index in (0..outer.args.len()).filter(|index| !(at..at + 2).contains(index)) {
            outer.args[index] = self.operand(&outer, index);
        }
        outer.args.splice(at..at + 2, [first, second]);
        self.try_push(outer)
    }

    fn promoted(&mut self, ty: &Type) -> Option<Operand> {
        use Op::*;
        let mut types = [self.resized_type(ty), ty.clone()];
        types.sort_by_key(Type::width);
        let [narrow, wide] = types;
        let bits =
            narrow.element().filter(|element| element.is_int() && element.width() > 1 && narrow != wide)?.width();
        let op = *self.random.pick(&[Add, Add, Sub, Mul, Mul, SDiv, UDiv, SRem, URem, Shl, SMin, UMax]);
        self.settings.allows(op).then_some(())?;
        let usual = *self.random.pick(&[ZExt, SExt]);
        let mut operand = || {
            let extension = if self.random.one_in(4) { *self.random.pick(&[ZExt, SExt]) } else { usual };
            let value = self.variable(&narrow);
            self.try_push(Inst::new(extension, wide.clone(), vec![value]))
        };
        let operands = vec![operand()?, operand()?];
        let mut value = self.apply(op, operands)?;
        if self.random.one_in(3) {
            let amount = *self.random.pick(&[1, bits - 1, bits]);
            if self.random.one_in(2) {
                let half = Bits::new(wide.element()?.width(), 1).shl(amount - 1);
                value = self.apply(Add, vec![value, Constant::splat(wide.clone(), Lane::Bits(half)).into()])?;
            }
            let shift = *self.random.pick(&[LShr, AShr]);
            value = self.apply(shift, vec![value, Constant::int(wide, amount.into()).into()])?;
        }
        self.resized(value, ty)
    }

    fn bounds(&mut self, ty: &Type) -> Option<Operand> {
        let wide = Some(self.resized_type(ty)).filter(|wide| wide.width() > ty.width()).unwrap_or(ty.clone());
        let (narrow_bits, wide_bits) = (ty.element()?.width(), wide.element()?.width());
        let [raise, lower] = *self.random.pick(match ty.format() {
            Some(_) => &[[Op::MaxNum, Op::MinNum], [Op::MaxNum, Op::MinNum], [Op::Maximum, Op::Minimum]],
            None => &[[Op::SMax, Op::SMin], [Op::SMax, Op::SMin], [Op::UMax, Op::UMin]],
        });
        let splat = |bits: Bits| Constant::splat(wide.clone(), Lane::Bits(bits));
        let sign = Bits::sign_bit(narrow_bits);
        let (low, high) = match (self.random.below(4), wide.format()) {
            (0, Some(format)) => (splat(Bits::zero(wide_bits)), splat(Bits::new(wide_bits, format.round(1.0)))),
            (0, None) => (splat(Bits::zero(wide_bits)), splat(Bits::ones(narrow_bits).resize(wide_bits))),
            (1, None) => (splat(sign.resize_signed(wide_bits)), splat(sign.not().resize(wide_bits))),
            _ => (self.constant(&wide), self.constant(&wide)),
        };
        let mut steps = [(raise, low), (lower, high)];
        steps.rotate_left(self.random.below(2));
        let value = self.variable(&wide);
        let bounded =
            steps.into_iter().try_fold(value, |value, (op, bound)| self.apply(op, vec![value, bound.into()]))?;
        self.resized(bounded, ty)
    }
}
