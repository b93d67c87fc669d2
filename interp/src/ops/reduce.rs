//! From all lanes to one.

use super::float::{Floats, arithmetic, in_any_order, min_max};
use super::integer;
use crate::Contested;
use crate::eval::{Step, Sym};
use laneproof_ir::Flags;
use laneproof_ir::family::{Float, Integer, MinMax, Reduction};

/// Folds from lane 0 upward. One lane alone is copied.
pub(super) fn lane(step: &Step, op: Reduction, lanes: &[Sym]) -> Sym {
    use Reduction::*;
    let (g, flags) = (step.g, step.inst.flags);
    if let [only] = lanes {
        return Floats::new(step, &[only.bits]).with_flags(flags, step.to, *only);
    }
    let fold = |join: &dyn Fn(&[Sym]) -> Sym| lanes[1..].iter().fold(lanes[0], |so_far, lane| join(&[so_far, *lane]));
    let integers = |op| fold(&|pair| integer::lane(step, op, pair));
    let extreme = |op| fold(&|pair| min_max(step, op, pair));
    match op {
        ReduceAdd => integers(Integer::Add),
        ReduceMul => integers(Integer::Mul),
        ReduceAnd => integers(Integer::And),
        ReduceOr => integers(Integer::Or),
        ReduceXor => integers(Integer::Xor),
        ReduceSMin => integers(Integer::SMin),
        ReduceSMax => integers(Integer::SMax),
        ReduceUMin => integers(Integer::UMin),
        ReduceUMax => integers(Integer::UMax),
        ReduceFAdd => fold(&|pair| arithmetic(step, Float::FAdd, flags, pair)),
        // Only a product can come back from infinity, as a NaN.
        ReduceFMul if flags.contains(Flags::NINF) && !step.machine.reads_otherwise(Contested::ReductionNinf) => {
            let product = fold(&|pair| arithmetic(step, Float::FMul, flags.without(Flags::NINF), pair));
            let is_infinite = |lane: &Sym| g.is_infinite(step.to.format().expect("it is a float"), lane.bits);
            product.poisoned(g, g.any(lanes.iter().chain([&product]).map(is_infinite)))
        }
        ReduceFMul => fold(&|pair| arithmetic(step, Float::FMul, flags, pair)),
        ReduceFMin => in_any_order(step, lanes, extreme(MinMax::MinNum)),
        ReduceFMax => in_any_order(step, lanes, extreme(MinMax::MaxNum)),
        ReduceFMinimum => extreme(MinMax::Minimum),
        ReduceFMaximum => extreme(MinMax::Maximum),
    }
}
