//! `llvm.vp.*` and `llvm.experimental.constrained.*`: each is a plain operation inside one of a few wrappers.

use super::columns::{Columns, FIRST, FIRST_THREE, FIRST_TWO, Order, Overload, RESULT_FIRST, Refinement, SECOND};
use super::{Effect, Family, Lanes, Op, Owner, Places, Spelling};
use crate::{Flags, signature};
use std::sync::LazyLock;

/// What an intrinsic adds to its plain operation. All but the last end in a length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapper {
    /// The plain operands and a mask. A lane that is off is poison.
    Lanewise,
    /// A first value, a vector and a mask.
    Reduction,
    /// The operands of a masked access, without what a load gives in the lanes that are off.
    Access,
    /// As `Access`, for a load that may stop after any lane. It also gives the number of lanes up to there.
    FirstFault,
    /// As `Access`, with a stride in bytes after the one pointer.
    Strided,
    /// The operands of a `select`. Lanes past the length are poison.
    Select,
    /// The operands of a `select`. Lanes past the length are those of the last.
    Merge,
    /// The plain operands and a mask. The vector ends at the length.
    Reverse,
    CountZeros,
    /// The plain operands, a mask, and the length of the first vector.
    Splice,
    /// The plain operands, with [`Inst::constraints`]. `rounds` says whether those state a rounding mode.
    Constrained {
        rounds: bool,
    },
}

pub struct Wrapped {
    pub wrapper: Wrapper,
    /// `Op::Call` stands for an elementary function, such as `sin`.
    pub plain: Op,
    /// The end of the intrinsic's name, such as `add` or `reduce.fmax`.
    pub stem: &'static str,
    pub(super) columns: Columns,
}

const LANEWISE: &str = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor smin smax umin umax abs ctpop ctlz \
    cttz bswap bitreverse fshl fshr uadd.sat sadd.sat usub.sat ssub.sat icmp fcmp trunc zext sext fptrunc fpext fptoui \
    fptosi uitofp sitofp ptrtoint inttoptr is.fpclass fneg fabs copysign fadd fsub fmul fdiv frem fma fmuladd sqrt \
    floor ceil round roundeven roundtozero rint nearbyint lrint llrint minnum maxnum minimum maximum";
const REDUCTIONS: &str = "reduce.add reduce.mul reduce.and reduce.or reduce.xor reduce.smin reduce.smax reduce.umin \
    reduce.umax reduce.fadd reduce.fmul reduce.fmin reduce.fmax reduce.fminimum reduce.fmaximum";
const ROUNDING: &str =
    "fadd fsub fmul fdiv frem fma fmuladd sqrt ldexp sitofp uitofp fptrunc rint nearbyint lrint llrint";
const NOT_ROUNDING: &str =
    "fcmp fcmps fpext fptosi fptoui floor ceil trunc round roundeven lround llround minnum maxnum minimum maximum";
const ELEMENTARY: &str = "sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 log log2 log10 pow powi";

/// The instruction or intrinsic that has the name.
fn plain_named(stem: &str, wrapper: Wrapper) -> Op {
    let is_it = |op: &Op| match op.spelling() {
        Spelling::Intrinsic(name, _) => name.strip_prefix("vector.").unwrap_or(name) == stem,
        _ => op.is_instruction() && op.name() == stem,
    };
    match (stem, wrapper) {
        ("roundtozero", _) | ("trunc", Wrapper::Constrained { .. }) => Op::FTrunc,
        ("llrint", _) => Op::LRint,
        ("llround", _) => Op::LRound,
        ("fcmps", _) => Op::FCmp,
        _ => Op::ALL.iter().copied().find(is_it).expect("each stem is the name of an operation"),
    }
}

fn overloads(wrapper: Wrapper, plain: Op) -> &'static [Overload] {
    use Wrapper::*;
    match (wrapper, plain.spelling()) {
        (Access, _) if plain.writes_memory() => FIRST_TWO,
        (Strided, _) if plain.writes_memory() => FIRST_THREE,
        (Access | CountZeros, _) => RESULT_FIRST,
        (FirstFault, _) => &[Overload::Member(0), Overload::Operand(0)],
        (Strided, _) => &[Overload::Result, Overload::Operand(0), Overload::Operand(1)],
        (Reduction | Select | Merge, _) => SECOND,
        (Lanewise | Constrained { .. }, Spelling::Cast) => RESULT_FIRST,
        (Lanewise | Constrained { .. }, Spelling::Intrinsic(_, plain)) => plain,
        (Lanewise | Constrained { .. } | Reverse | Splice, _) => FIRST,
    }
}

static ALL: LazyLock<Vec<Wrapped>> = LazyLock::new(|| {
    use Wrapper::*;
    let (vp, experimental, constrained) = ("vp.", "experimental.vp.", "experimental.constrained.");
    let listed = [
        (vp, Lanewise, LANEWISE),
        (vp, Reduction, REDUCTIONS),
        (constrained, Constrained { rounds: true }, ROUNDING),
        (constrained, Constrained { rounds: false }, NOT_ROUNDING),
    ];
    let by_name = listed.into_iter().flat_map(|(prefix, wrapper, stems)| {
        stems.split(' ').map(move |stem| (prefix, stem, wrapper, plain_named(stem, wrapper)))
    });
    let elementary = ELEMENTARY.split(' ').map(|stem| (constrained, stem, Constrained { rounds: true }, Op::Call));
    let others = [
        (vp, "load", Access, Op::MaskedLoad),
        (vp, "load.ff", FirstFault, Op::MaskedLoad),
        (vp, "store", Access, Op::MaskedStore),
        (vp, "gather", Access, Op::Gather),
        (vp, "scatter", Access, Op::Scatter),
        (experimental, "strided.load", Strided, Op::Gather),
        (experimental, "strided.store", Strided, Op::Scatter),
        (vp, "select", Select, Op::Select),
        (vp, "merge", Merge, Op::Select),
        (experimental, "reverse", Reverse, Op::Reverse),
        (experimental, "splice", Splice, Op::Splice),
        (vp, "cttz.elts", CountZeros, Op::CountZeroLanes),
    ];
    by_name.chain(elementary).chain(others).map(Wrapped::new).collect()
});

impl Wrapped {
    fn new((prefix, stem, wrapper, plain): (&str, &'static str, Wrapper, Op)) -> Wrapped {
        let intrinsic: &'static str = format!("{prefix}{stem}").leak();
        let mask = |places: Places| places.mask.map(|mask| mask + usize::from(wrapper == Wrapper::Strided));
        let effect = match (wrapper, plain.effect()) {
            (Wrapper::Constrained { .. }, _) => Effect::Acts,
            (_, Effect::Reads(places)) => Effect::Reads(Places { mask: mask(places), value: None, ..places }),
            (_, Effect::Writes(places)) => Effect::Writes(Places { mask: mask(places), ..places }),
            (_, Effect::Pure | Effect::MayTrap) => Effect::MayTrap,
            (_, effect @ (Effect::Assumes | Effect::Allocates | Effect::Acts)) => effect,
        };
        let columns = Columns {
            name: intrinsic.trim_start_matches("experimental.").replace('.', "_").leak(),
            spelling: Spelling::Intrinsic(intrinsic, overloads(wrapper, plain)),
            signature: &signature::CALL,
            flags: Flags::FAST,
            lanes: Lanes::Across,
            effect,
            order: Order::Ordered,
            refinement: Refinement::Breaks,
            freedom: plain.freedom(),
            owner: Owner::Any,
        };
        Wrapped { wrapper, plain, stem, columns }
    }

    pub fn all() -> impl Iterator<Item = &'static Wrapped> {
        ALL.iter()
    }

    /// Whether its compare predicate follows the first two operands, as a string.
    pub(crate) fn states_predicate(&self) -> bool {
        matches!(self.plain.family(), Family::Compare(_))
    }
}

impl PartialEq for Wrapped {
    fn eq(&self, other: &Wrapped) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Wrapped {}

impl std::hash::Hash for Wrapped {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.columns.name.hash(state);
    }
}

impl std::fmt::Debug for Wrapped {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.columns.name)
    }
}
