//! What undef can look like inside a program. A parameter's lanes are each wholly undef or not at all, and have
//! nothing to do with each other. A computed value may have undef bits, or lanes that rest on one undef together.

use super::{Facts, Source, lane_index, source};
use laneproof_ir::signature::Shape;
use laneproof_ir::{Inst, Op, Operand};

/// Values looked at for one question.
const VISITS: usize = 128;

impl Facts<'_> {
    /// Whether the lane is like a parameter's: two uses see the same bits, or else any bits.
    pub fn is_whole(self, value: &Operand, lane: usize) -> bool {
        let known = self.lane(value, lane);
        let is_computed = matches!(source(self.function, value, lane), Source::Lane(Operand::Inst(_), _));
        !is_computed || !known.may_be_undef || known.width() == 1
    }

    /// Whether reading the lanes one by one can give only what reading them at once can.
    pub fn has_independent_lanes(self, value: &Operand, bytes_are_independent: &dyn Fn() -> bool) -> bool {
        let mut pending = vec![value];
        for _ in 0..VISITS {
            let Some(value) = pending.pop() else { return true };
            let Some(inst) = self.function.definition(value) else { continue };
            let count = inst.ty.lane_count();
            let reads_lanes_afresh = matches!(inst.op, Op::ShuffleVector | Op::VectorShuffle | Op::BuildVector);
            if count == 1 || reads_lanes_afresh || (0..count).all(|lane| !self.lane(value, lane).may_be_undef) {
                continue;
            }
            if !self.keeps_lanes_apart(inst) || inst.op.reads_memory() && !bytes_are_independent() {
                return false;
            }
            pending.extend(&inst.args);
        }
        false
    }

    /// Whether each byte that `store` writes is wholly undef or not at all, whatever the others are.
    pub fn stores_independent_bytes(self, store: &Inst) -> bool {
        let Some(value) = store.op.places().and_then(|places| places.value) else { return false };
        let value = &store.args[value];
        let ty = self.function.type_of(value);
        let copies_bytes =
            matches!(store.op, Op::Store | Op::MaskedStore | Op::Scatter | Op::CompressStore | Op::X86MaskStore)
                && ty.element().is_some_and(|lane| lane.width().is_multiple_of(8));
        copies_bytes && self.function.definition(value).is_none()
            || (0..ty.lane_count()).all(|lane| !self.lane(value, lane).may_be_undef)
    }

    /// Whether no operand lane that may be undef reaches two lanes of the result.
    fn keeps_lanes_apart(self, inst: &Inst) -> bool {
        use Op::*;
        let (first, signature) = (self.function.type_of(&inst.args[0]), inst.op.signature());
        match inst.op {
            Select => {
                inst.ty.shape().is_some() && (first.shape().is_some() || !self.lane(&inst.args[0], 0).may_be_undef)
            }
            Bitcast => first.lane_count().is_multiple_of(inst.ty.lane_count()),
            InsertElement => lane_index(&inst.args[2]).is_some(),
            ExtractSubvector | InsertSubvector | ConcatVectors | Reverse | Load | MaskedLoad => true,
            AnyExtendInReg | ZeroExtendInReg | SignExtendInReg => true,
            _ => {
                let mut slots = signature.args.iter().chain(signature.results);
                inst.ty.shape().is_some() && slots.all(|slot| slot.immediate || slot.shape == Shape::ScalarOrVector(0))
            }
        }
    }
}
