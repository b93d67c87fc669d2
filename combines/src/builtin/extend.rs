use crate::{Combine, Family, Site, Source};
use laneproof_ir::{Constant, Inst, Lane, Op, Operand, Scalar, Type, limits};

/// A shuffle that spreads the first lanes of an operand out, with zeros or undef between them, is an extension.
pub struct ShuffleToExtend;

/// What one lane of the shuffle's result has to be.
struct Wanted {
    /// The mask entry, if it is specified.
    entry: Option<u64>,
    poison: bool,
    undef: bool,
    zero: bool,
}

struct Extension {
    scale: usize,
    with_zeros: bool,
    /// Poison in a source lane would spread over the whole wide lane, where the shuffle has something better.
    needs_freeze: bool,
}

impl Combine for ShuffleToExtend {
    fn name(&self) -> &str {
        "shuffle-to-extend"
    }

    fn family(&self) -> Option<Family> {
        Some(Family::Extend)
    }

    fn starts_at(&self, root: Op) -> bool {
        matches!(root, Op::ShuffleVector | Op::VectorShuffle)
    }

    fn apply(&self, site: &mut Site) -> Option<Operand> {
        let width = site.root().ty.element().filter(|element| !element.is_pointer())?.width();
        let lanes = wanted_lanes(site)?;
        let fits = |scale: &usize| lanes.len().is_multiple_of(*scale) && *scale as u32 * width <= limits::INTEGER_BITS;
        let mut candidates = (2..=lanes.len()).filter(fits).flat_map(|scale| [(scale, 0), (scale, 1)]);
        let (extension, side) =
            candidates.find_map(|(scale, side)| Some((extension(site, &lanes, scale, side)?, side)))?;
        let source = site.root().args[side].clone();
        Some(build(site, source, width, &extension))
    }
}

fn wanted_lanes(site: &Site) -> Option<Vec<Wanted>> {
    let shuffle = site.root_value();
    let wanted = |(lane, entry): (usize, &Lane)| {
        let source = site.source(&shuffle, lane);
        Wanted {
            entry: entry.bits().map(|bits| bits.low_word()),
            poison: source == Source::Constant(Lane::Poison),
            undef: source == Source::Constant(Lane::Undef),
            zero: site.known(&shuffle, lane).is_zero(),
        }
    };
    Some(site.root().args[2].constant()?.lanes.iter().enumerate().map(wanted).collect())
}

/// Reads each run of `scale` lanes as one lane of operand `side`, extended.
fn extension(site: &Site, lanes: &[Wanted], scale: usize, side: usize) -> Option<Extension> {
    let source = &site.root().args[side];
    let source_lanes = site.type_of(source).lane_count();
    if source.constant().is_some() || source_lanes < lanes.len() / scale {
        return None;
    }
    let low_part = if site.big_endian() { scale - 1 } else { 0 };
    let (mut extension, mut reads_source) = (Extension { scale, with_zeros: false, needs_freeze: false }, false);
    for (index, parts) in lanes.chunks(scale).enumerate() {
        for (part, wanted) in parts.iter().enumerate() {
            if part == low_part && wanted.entry == Some((side * source_lanes + index) as u64) {
                reads_source = true;
                continue;
            }
            if wanted.poison {
                continue;
            }
            if !wanted.undef && (part == low_part || !wanted.zero) {
                return None;
            }
            extension.with_zeros |= !wanted.undef;
            extension.needs_freeze |= site.known(source, index).may_be_poison;
        }
    }
    reads_source.then_some(extension)
}

fn build(site: &mut Site, mut source: Operand, width: u32, extension: &Extension) -> Operand {
    let ty = site.root().ty.clone();
    let (lanes, wide_lanes) = (ty.lane_count(), ty.lane_count() / extension.scale);
    if site.type_of(&source).lane_count() > lanes {
        source =
            site.add(Inst::new(Op::ExtractSubvector, ty.clone(), vec![source, Constant::int(Type::int(64), 0).into()]));
    }
    let source_ty = site.type_of(&source).clone();
    if extension.needs_freeze {
        source = site.add(Inst::new(Op::Freeze, source_ty.clone(), vec![source]));
    }
    let integers = site.bitcast(source, source_ty.with_element(Scalar::Int(width)));
    let op = match (source_ty.lane_count() == wide_lanes, extension.with_zeros) {
        (true, true) => Op::ZExt,
        (true, false) => Op::AnyExt,
        (false, true) => Op::ZeroExtendInReg,
        (false, false) => Op::AnyExtendInReg,
    };
    let wide_ty = Type::Vector(wide_lanes as u32, Scalar::Int(width * extension.scale as u32));
    let wide = site.add(Inst::new(op, wide_ty, vec![integers]));
    site.bitcast(wide, ty)
}
