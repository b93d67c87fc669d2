use crate::{Combine, Family, Site, lane_index};
use laneproof_ir::{Constant, Dialect, Inst, Lane, Op, Operand};

/// A chain of `insertelement`s whose lanes come from at most two vectors is one shuffle.
pub struct ChainToShuffle;

/// Where the chain takes one lane from.
#[derive(Clone, PartialEq)]
enum Pick {
    Constant(Lane),
    Lane(Operand, usize),
}

impl Combine for ChainToShuffle {
    fn name(&self) -> &str {
        "chain-to-shuffle"
    }

    fn family(&self) -> Option<Family> {
        Some(Family::Chains)
    }

    fn starts_at(&self, root: Op) -> bool {
        root == Op::InsertElement
    }

    fn apply(&self, site: &mut Site) -> Option<Operand> {
        // A chain is taken whole, from its last link.
        if site.only_user(&site.root_value()).is_some_and(|user| link(site, user).is_some()) {
            return None;
        }
        let picks = picks(site)?;
        shuffle(site, &picks)
    }
}

/// The lane that an insert writes and what it writes there, if both are plain to see.
fn link(site: &Site, insert: &Inst) -> Option<(usize, Pick)> {
    if insert.op != Op::InsertElement {
        return None;
    }
    let (lane, scalar) = (lane_index(&insert.args[2])?, &insert.args[1]);
    if let Some(constant) = scalar.constant() {
        return Some((lane, pick(&constant.clone().into(), 0)));
    }
    let extract = site.definition(scalar).filter(|inst| inst.op == Op::ExtractElement)?;
    let (vector, from) = (&extract.args[0], lane_index(&extract.args[1])?);
    let in_range = from < site.type_of(vector).lane_count();
    Some((lane, if in_range { pick(vector, from) } else { Pick::Constant(Lane::Poison) }))
}

fn pick(vector: &Operand, lane: usize) -> Pick {
    match vector.constant() {
        Some(constant) => Pick::Constant(constant.lanes[lane].clone()),
        None => Pick::Lane(vector.clone(), lane),
    }
}

/// Walks from the last insert to the first, so the first write that it meets to a lane is the one that counts.
fn picks(site: &Site) -> Option<Vec<Pick>> {
    let root = site.root_value();
    let mut picks = vec![None; site.root().ty.lane_count()];
    let (mut vector, mut extracts) = (root.clone(), false);
    while let Some(insert) = site.definition(&vector).filter(|_| vector == root || site.use_count(&vector) == 1)
        && let Some((lane, written)) = link(site, insert)
    {
        extracts |= insert.args[1].constant().is_none();
        let Some(slot) = picks.get_mut(lane) else {
            // An insert past the end gives poison in every lane.
            vector = Constant::splat(insert.ty.clone(), Lane::Poison).into();
            break;
        };
        slot.get_or_insert(written);
        vector = insert.args[0].clone();
    }
    // An insert reads its vector once, and a shuffle once for each lane.
    if picks.iter().filter(|written| written.is_none()).count() > 1 && !site.has_independent_lanes(&vector) {
        return None;
    }
    let or_base = |(lane, written): (usize, Option<Pick>)| written.unwrap_or_else(|| pick(&vector, lane));
    extracts.then(|| picks.into_iter().enumerate().map(or_base).collect())
}

fn shuffle(site: &mut Site, picks: &[Pick]) -> Option<Operand> {
    let ty = site.root().ty.clone();
    // An unspecified lane is poison in IR, so there an undef lane must be taken from an operand.
    let op = if site.dialect() == Dialect::Ir { Op::ShuffleVector } else { Op::VectorShuffle };
    let unspecified = |lane: &Lane| *lane == Lane::Poison || *lane == Lane::Undef && op == Op::VectorShuffle;
    let (mut vectors, mut constants) = (Vec::new(), Vec::new());
    let mut entry = |pick: &Pick| match pick {
        Pick::Lane(vector, lane) => Some((position(&mut vectors, vector), *lane)),
        Pick::Constant(lane) if unspecified(lane) => None,
        Pick::Constant(lane) => Some((1, position(&mut constants, lane))),
    };
    let entries: Vec<_> = picks.iter().map(&mut entry).collect();
    let Some(first) = vectors.first().cloned() else {
        let lanes = picks.iter().filter_map(|pick| if let Pick::Constant(lane) = pick { Some(lane) } else { None });
        return Some(Constant::new(ty, lanes.cloned()).into());
    };
    let in_place =
        |(lane, pick): (usize, &Pick)| [Pick::Lane(first.clone(), lane), Pick::Constant(Lane::Poison)].contains(pick);
    let source_ty = site.type_of(&first).clone();
    if source_ty == ty && picks.iter().enumerate().all(in_place) {
        return Some(first);
    }
    let count = source_ty.lane_count();
    let second = match &vectors[1..] {
        [] if constants.len() <= count => {
            constants.resize(count, Lane::Poison);
            Constant::new(source_ty, constants).into()
        }
        [second] if constants.is_empty() && *site.type_of(second) == source_ty => second.clone(),
        _ => return None,
    };
    let mask = Constant::mask(entries.iter().map(|entry| entry.map(|(side, lane)| (side * count + lane) as u32)));
    Some(site.add(Inst::new(op, ty, vec![first, second, mask.into()])))
}

/// The position of `item` in `list`, at whose end it is put if it is new.
fn position<T: Clone + PartialEq>(list: &mut Vec<T>, item: &T) -> usize {
    list.iter().position(|listed| listed == item).unwrap_or_else(|| {
        list.push(item.clone());
        list.len() - 1
    })
}
