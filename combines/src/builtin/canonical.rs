use crate::{Combine, Family, Site, Source};
use laneproof_ir::{
    Bits, Constant, DenormalMode, Denormals, Format, FpMode, Inst, Lane, MinMaxFlush, NanRule, Op, Operand, Target,
    class,
};

/// Instructions looked through for one lane.
const DEPTH: u32 = 6;

/// `fcanonicalize` of a value that is already canonical on this target, in this mode, is that value.
pub struct DropCanonicalize;

impl Combine for DropCanonicalize {
    fn name(&self) -> &str {
        "drop-canonicalize"
    }

    fn family(&self) -> Option<Family> {
        Some(Family::Canonicalize)
    }

    fn starts_at(&self, root: Op) -> bool {
        root == Op::Canonicalize
    }

    fn apply(&self, site: &mut Site) -> Option<Operand> {
        let (value, format) = (&site.root().args[0], site.root().ty.format()?);
        let value =
            site.constant(value).filter(has_undef).map_or_else(|| value.clone(), |padded| fill(&padded, format).into());
        let flushes = site.mode().denormals(format) != DenormalMode::KEPT;
        let changed = class::SIGNALING_NAN | if flushes { class::DENORMAL } else { 0 };
        let analysis = Analysis { site, format };
        let is_canonical = |lane| analysis.may_hold(&value, lane, changed, DEPTH) == 0;
        (0..site.root().ty.lane_count()).all(is_canonical).then_some(value)
    }
}

fn has_undef(constant: &Constant) -> bool {
    constant.lanes.contains(&Lane::Undef)
}

/// An undef lane could be a signaling NaN, so it cannot stay. A neighbour's value keeps a splat a splat.
fn fill(constant: &Constant, format: Format) -> Constant {
    let filler = Lane::Bits(constant.lanes.iter().find_map(Lane::bits).cloned().unwrap_or(Bits::zero(format.width())));
    let lanes = constant.lanes.iter().map(|lane| if *lane == Lane::Undef { &filler } else { lane });
    Constant::new(constant.ty.clone(), lanes.cloned())
}

/// Unlike [`Site::known`], this reads instructions as the target runs them.
struct Analysis<'a> {
    site: &'a Site<'a>,
    format: Format,
}

impl Analysis<'_> {
    /// Those of `classes` that the lane may be in: signaling NaNs, denormals, both or neither.
    fn may_hold(&self, value: &Operand, lane: usize, classes: u16, depth: u32) -> u16 {
        let possible = self.site.known(value, lane).classes;
        // Operations on the sign are looked through, so a denormal of either sign stands for both.
        let classes = classes & (possible | if possible & class::DENORMAL != 0 { class::DENORMAL } else { 0 });
        let Source::Lane(value, lane) = self.site.source(value, lane) else { return classes };
        let inst = self.site.definition(&value).filter(|inst| inst.ty.format() == Some(self.format));
        let Some(inst) = inst.filter(|_| classes != 0 && depth > 0) else { return classes };
        let classes = classes & !self.site.target().map_or(0, |target| self.removed_by(inst, target));
        let passed_on = |args: &[Operand]| {
            args.iter().fold(0, |found, arg| found | self.may_hold(arg, lane, classes & !found, depth - 1))
        };
        use Op::*;
        match inst.op {
            FNeg | FAbs | CopySign => passed_on(&inst.args[..1]),
            Freeze if !self.site.known(&inst.args[0], lane).may_be_poison && inst.arg_attrs.is_empty() => {
                passed_on(&inst.args)
            }
            Select => passed_on(&inst.args[1..]),
            MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum | FMinNumIeee | FMaxNumIeee => {
                passed_on(&inst.args)
            }
            FMinLegacy | FMaxLegacy | X86Min | X86Max | FMed3 | Clamp | Canonicalize => passed_on(&inst.args),
            _ => classes,
        }
    }

    /// The classes that the target never returns from this instruction, whatever its operands.
    fn removed_by(&self, inst: &Inst, target: &Target) -> u16 {
        use Op::*;
        let mode = self.site.mode();
        let (quiets, flushes) = match inst.op {
            FPExt | FPTrunc => match self.site.type_of(&inst.args[0]).format() {
                Some(from) if !target.expands(inst.op, from, self.format) => {
                    let keeps = self.format == Format::Half && target.converts_half_unflushed;
                    (quiets(target, &mode), !keeps && self.flushes_results(target, &mode))
                }
                _ => (false, false),
            },
            FAdd | FSub | FMul | FDiv | Fma | FMulAdd | Sqrt | FMulLegacy => {
                (quiets(target, &mode), self.flushes_results(target, &mode))
            }
            FMinNumIeee | FMaxNumIeee => {
                let obeys_mode = target.min_max_flush == MinMaxFlush::InputsAndOutputs;
                (quiets(target, &mode), obeys_mode && self.flushes_results(target, &mode))
            }
            _ => (false, false),
        };
        (if quiets { class::SIGNALING_NAN } else { 0 }) | if flushes { class::DENORMAL } else { 0 }
    }

    /// An attribute may ask for flushing that the target has no bit for.
    fn flushes_results(&self, target: &Target, mode: &FpMode) -> bool {
        let flushes = |mode: &FpMode| mode.denormals(self.format).output == Denormals::PreserveSign;
        let mut all_on = FpMode::default();
        target.modes.iter().filter(|bit| bit.is_on(mode)).for_each(|bit| bit.set(&mut all_on, true));
        flushes(mode) && flushes(&all_on)
    }
}

fn quiets(target: &Target, mode: &FpMode) -> bool {
    match target.nans {
        NanRule::FirstOperand | NanRule::SignalingFirst | NanRule::FirstOrPositive | NanRule::Canonical => true,
        NanRule::QuietInIeeeMode => mode.ieee,
        _ => false,
    }
}
