//! One lane of a value, as terms.

use laneproof_term::{Graph, Term};

/// Bits of the number of a [root](crate::world::Root).
pub const ORIGIN_BITS: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sym {
    pub bits: Term,
    pub poison: Term,
    /// Which root a pointer is based on: a tree of choices among their numbers. False if it is based on none.
    pub origin: Term,
}

impl Sym {
    pub fn new(bits: Term, poison: Term) -> Sym {
        Sym { bits, poison, origin: Term::FALSE }
    }

    pub fn plain(bits: Term) -> Sym {
        Sym::new(bits, Term::FALSE)
    }

    pub fn poison(g: &Graph, width: u32) -> Sym {
        Sym::new(g.word(width, 0), Term::TRUE)
    }

    /// A lane of `bits` that is poison if any of `sources` is.
    pub fn made_from(g: &Graph, bits: Term, sources: &[Sym]) -> Sym {
        Sym::new(bits, g.any(sources.iter().map(|source| source.poison)))
    }

    pub fn pick(g: &Graph, condition: Term, a: Sym, b: Sym) -> Sym {
        let pick = |a, b| if a == b { a } else { g.ite(condition, a, b) };
        let origin = match (a.origin, b.origin) {
            (Term::FALSE, Term::FALSE) => Term::FALSE,
            (a, b) => pick(g.resize(false, a, ORIGIN_BITS), g.resize(false, b, ORIGIN_BITS)),
        };
        Sym { bits: pick(a.bits, b.bits), poison: pick(a.poison, b.poison), origin }
    }

    pub fn poisoned(self, g: &Graph, condition: Term) -> Sym {
        Sym { poison: g.or(self.poison, condition), ..self }
    }

    pub fn map(self, mut change: impl FnMut(Term) -> Term) -> Sym {
        Sym { bits: change(self.bits), poison: change(self.poison), origin: change(self.origin) }
    }

    pub fn terms(self) -> [Term; 3] {
        [self.bits, self.poison, self.origin]
    }
}

/// The same bits in lanes of `width`. A lane is poison if any of its bits was.
pub fn repacked(g: &Graph, lanes: &[Sym], width: u32, big_endian: bool) -> Vec<Sym> {
    let from = g.width(lanes[0].bits);
    if from == width {
        return lanes.to_vec();
    }
    let source = |index: u32| lanes[if big_endian { lanes.len() - 1 - index as usize } else { index as usize }];
    let lane = |index: u32| {
        let (low, high) = (index * width, (index + 1) * width);
        let sources = low / from..high.div_ceil(from);
        let piece = |index: u32| {
            let (start, end) = (low.max(index * from), high.min((index + 1) * from));
            g.extract(source(index).bits, start - index * from, end - start)
        };
        Sym::new(g.join(sources.clone().map(piece)), g.any(sources.map(|index| source(index).poison)))
    };
    let mut result: Vec<Sym> = (0..from * lanes.len() as u32 / width).map(lane).collect();
    if big_endian {
        result.reverse();
    }
    result
}

/// Applies `compute` to each lane of the operands. A scalar operand goes with every lane.
pub fn each_lane<T>(args: &[Vec<Sym>], mut compute: impl FnMut(&[Sym]) -> T) -> Vec<T> {
    let count = args.iter().map(Vec::len).max().unwrap_or(0);
    let mut lanes = Vec::with_capacity(args.len());
    let lane = |index: usize| {
        lanes.clear();
        lanes.extend(args.iter().map(|arg| arg[index.min(arg.len() - 1)]));
        compute(&lanes)
    };
    (0..count).map(lane).collect()
}

/// As [`each_lane`], for a result that is a struct of two.
pub fn each_pair(args: &[Vec<Sym>], compute: impl FnMut(&[Sym]) -> (Sym, Sym)) -> Vec<Sym> {
    let (first, second): (Vec<Sym>, Vec<Sym>) = each_lane(args, compute).into_iter().unzip();
    [first, second].concat()
}

/// The bits of the first three lanes. The last stands for any that is missing.
pub fn bits_of(lanes: &[Sym]) -> [Term; 3] {
    [0, 1, 2].map(|index| lanes[index.min(lanes.len() - 1)].bits)
}
