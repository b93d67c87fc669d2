//! Per-lane analyses. They read the program as the language does, so what they say holds on every target.

mod float;
mod integer;
mod known;
mod source;
mod undef;

pub use known::KnownLane;
pub(crate) use source::source;
pub use source::{Source, lane_index};

use laneproof_ir::{Attrs, Bits, Dialect, Flags, Function, Inst, Op, Operand, Scalar, Type, class};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// Instructions looked through for one question, not counting those that only move lanes.
const DEPTH: u32 = 16;

/// The answers so far, by instruction and lane. They last while no instruction before the root changes.
#[derive(Default)]
pub(crate) struct Memo(RefCell<Vec<FxHashMap<usize, KnownLane>>>);

impl Memo {
    pub fn truncate(&self, instructions: usize) {
        self.0.borrow_mut().truncate(instructions);
    }

    fn get_or(&self, inst: usize, lane: usize, compute: impl FnOnce() -> KnownLane) -> KnownLane {
        if let Some(known) = self.0.borrow().get(inst).and_then(|lanes| lanes.get(&lane)) {
            return known.clone();
        }
        let known = compute();
        let mut all = self.0.borrow_mut();
        if all.len() <= inst {
            all.resize_with(inst + 1, FxHashMap::default);
        }
        all[inst].insert(lane, known.clone());
        known
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Facts<'a> {
    function: &'a Function,
    big_endian: bool,
    memo: &'a Memo,
    depth: u32,
}

fn lane_type(ty: &Type, lane: usize) -> Scalar {
    ty.element().unwrap_or_else(|| ty.lane_types()[lane])
}

impl<'a> Facts<'a> {
    pub fn new(function: &'a Function, big_endian: bool, memo: &'a Memo) -> Self {
        Facts { function, big_endian, memo, depth: 0 }
    }

    pub fn lane(self, value: &Operand, lane: usize) -> KnownLane {
        let ty = lane_type(self.function.type_of(value), lane);
        let known = match source(self.function, value, lane) {
            Source::Constant(constant) => KnownLane::of_constant(&constant, ty.width()),
            Source::Lane(value, lane) => {
                let source_ty = lane_type(self.function.type_of(&value), lane);
                let known = self.computed(&value, lane, source_ty);
                if source_ty == ty { known } else { KnownLane { classes: class::ALL, ..known } }
            }
        };
        known.typed(ty)
    }

    fn computed(self, value: &Operand, lane: usize, ty: Scalar) -> KnownLane {
        match *value {
            Operand::Param(index) => {
                let is_register = self.function.dialect != Dialect::Ir;
                let known = if is_register { KnownLane::any_value(ty.width()) } else { KnownLane::nothing(ty.width()) };
                with_attributes(known, &self.function.params[index].attrs)
            }
            Operand::Inst(index) if self.depth < DEPTH => self.memo.get_or(index, lane, || {
                let inst = &self.function.body[index];
                let known = Facts { depth: self.depth + 1, ..self }.operation(inst, lane, ty);
                let mut known = with_flags(known.unwrap_or_else(|| KnownLane::nothing(ty.width())), inst, ty);
                known.may_be_poison |= inst.arg_attrs.iter().any(source::restricts);
                with_attributes(known, &inst.result_attrs)
            }),
            _ => KnownLane::nothing(ty.width()),
        }
    }

    /// The same lane of a vector operand, or a scalar operand itself.
    fn operand(self, inst: &Inst, arg: usize, lane: usize) -> KnownLane {
        let is_scalar = matches!(self.function.type_of(&inst.args[arg]), Type::Scalar(_));
        self.lane(&inst.args[arg], if is_scalar { 0 } else { lane })
    }

    /// What the operation gives, leaving its flags and attributes aside.
    fn operation(self, inst: &Inst, lane: usize, ty: Scalar) -> Option<KnownLane> {
        match inst.op {
            Op::Freeze => {
                let known = self.operand(inst, 0, lane);
                let attribute_may_poison = inst.arg_attrs.iter().any(source::restricts);
                let keeps_facts = !known.may_be_poison && !attribute_may_poison;
                Some(if keeps_facts {
                    KnownLane { may_be_undef: false, ..known }
                } else {
                    KnownLane::any_value(ty.width())
                })
            }
            Op::Copy => Some(self.operand(inst, 0, lane)),
            Op::Select => {
                let condition = self.operand(inst, 0, lane);
                let arm = |taken: bool| self.operand(inst, if taken { 1 } else { 2 }, lane);
                Some(condition.truth().map_or_else(|| arm(true).either(&arm(false)), arm).made_from([&condition]))
            }
            Op::Bitcast => self.bitcast(inst, lane, ty.width()),
            Op::BuildVector => {
                let known = self.lane(&inst.args[lane], 0);
                Some(known.rearranged(|bits| bits.resize(ty.width())).made_from([&known]))
            }
            _ => integer::operation(self, inst, lane, ty.width()).or_else(|| float::operation(self, inst, lane)),
        }
    }

    /// A lane of a bitcast is made of the parts of the operand's lanes that overlap it.
    fn bitcast(self, inst: &Inst, lane: usize, width: u32) -> Option<KnownLane> {
        let from = self.function.type_of(&inst.args[0]);
        let from_width = from.element()?.width();
        // Counting lanes from the least significant turns both byte orders into one case.
        let significance = |lane: usize, count: usize| if self.big_endian { count - 1 - lane } else { lane };
        let low = significance(lane, inst.ty.lane_count()) as u32 * width;
        let mut known = KnownLane::any_value(width);
        for part in low / from_width..(low + width).div_ceil(from_width) {
            let source = self.lane(&inst.args[0], significance(part as usize, from.lane_count()));
            let start = part * from_width;
            let placed =
                source.rearranged(|bits| bits.extract(low.saturating_sub(start), width).shl(start.saturating_sub(low)));
            known = KnownLane { zeros: known.zeros.or(&placed.zeros), ones: known.ones.or(&placed.ones), ..known };
            known = known.made_from([&source]);
        }
        Some(known)
    }
}

fn with_flags(mut known: KnownLane, inst: &Inst, ty: Scalar) -> KnownLane {
    known.may_be_poison |= !inst.flags.without(Flags::NSZ | Flags::REWRITE).is_empty();
    if ty.format().is_none() {
        return known;
    }
    for (flag, excluded) in [(Flags::NNAN, class::NAN), (Flags::NINF, class::INFINITY)] {
        known.classes &= if inst.flags.contains(flag) { !excluded } else { class::ALL };
    }
    if inst.flags.contains(Flags::NSZ) && known.may_be(class::ZERO) {
        let magnitude = Bits::sign_bit(ty.width()).not();
        (known.zeros, known.ones) = (known.zeros.and(&magnitude), known.ones.and(&magnitude));
        known.classes |= class::ZERO;
    }
    known
}

fn with_attributes(mut known: KnownLane, attrs: &Attrs) -> KnownLane {
    known.classes &= !attrs.nofpclass;
    if let [(low, end)] = &attrs.ranges[..]
        && end.width() == known.width()
        && low.cmp_unsigned(end).is_lt()
    {
        let greatest = end.sub(&Bits::new(end.width(), 1));
        known.zeros = known.zeros.or(&Bits::ones(end.width()).shl(greatest.significant_bits()));
        known.ones = known.ones.and(&known.zeros.not());
    }
    known.may_be_poison = !attrs.noundef && (known.may_be_poison || source::restricts(attrs));
    known.may_be_undef &= !attrs.noundef;
    known
}
