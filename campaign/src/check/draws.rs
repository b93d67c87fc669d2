//! The inputs on which machine code is run.

use crate::native::reached;
use laneproof_generator::{Inputs, Random, Values};
use laneproof_interp::{Explorer, Input, Options, Oracle};
use laneproof_ir::{Flags, Function, Op, Result};

/// Rounds grow from the first size to the last, so that a plain failure costs little.
const FIRST_ROUND: usize = 16;
const LARGEST_ROUND: usize = 2048;
/// Inputs that the interpreter takes one at a time come in rounds of this many, and each counts as that many others.
pub(super) const SLOW_ROUND: usize = 16;
const SLOW_WEIGHT: usize = 100;

pub(super) struct Draws<'f> {
    function: &'f Function,
    /// For edge values and the function's own constants. A loop would not end on those.
    inputs: Option<Inputs>,
    /// For trip counts, overlaps, replies, and small numbers on which nothing rounds.
    explorer: Explorer<'f>,
    /// Whether one formula judges a whole round.
    is_quick: bool,
    random: Random<'static>,
    rounds: usize,
    pub drawn: usize,
    pub wanted: usize,
}

/// Whether its flags let the compiler change how it rounds.
pub(super) fn may_be_rewritten(function: &Function) -> bool {
    reached(function).iter().flat_map(|it| &it.body).any(|inst| !(inst.flags & Flags::REWRITE).is_empty())
}

impl<'f> Draws<'f> {
    pub fn new(function: &'f Function, options: &Options, wanted: usize) -> Self {
        let seed = function.vscale.unwrap_or(0).into();
        let has = |ops: &[Op]| function.body.iter().any(|inst| ops.contains(&inst.op));
        let loads_pointers = function
            .body
            .iter()
            .any(|inst| inst.op.reads_memory() && inst.ty.lane_types().iter().any(|it| it.is_pointer()));
        let is_quick = function.is_straight_line()
            && !loads_pointers
            && !has(&[Op::Address, Op::Alloca, Op::Call, Op::MemCpy, Op::MemMove, Op::MemSet]);
        let has_loops =
            reached(function).iter().any(|it| !it.loops().is_empty()) || function.symbols.contains_key(&*function.name);
        let explorer = Explorer::new(function, None, options, seed);
        let wanted = match is_quick {
            true if function.params.is_empty() => 1,
            true => wanted,
            false => (wanted / SLOW_WEIGHT).max(wanted.min(explorer.rounds())),
        };
        let inputs = (is_quick || !has_loops).then(|| Inputs::new(&[function], Values::Plain));
        Draws { function, inputs, explorer, is_quick, random: Random::from_seed(seed), rounds: 0, drawn: 0, wanted }
    }

    /// The next inputs, less some on which the function is known to be undefined.
    pub fn round(&mut self, oracle: &Oracle) -> Result<Vec<Input>> {
        self.rounds += 1;
        let explores = match self.is_quick {
            true => (2..=3).contains(&self.rounds) && may_be_rewritten(self.function),
            false => self.rounds % 2 == 1,
        };
        let size =
            if self.is_quick && !explores { (3 * self.drawn).clamp(FIRST_ROUND, LARGEST_ROUND) } else { SLOW_ROUND };
        let size = size.min(self.wanted - self.drawn);
        self.drawn += size;
        let mut inputs = Vec::with_capacity(size);
        match self.inputs.as_ref().filter(|_| !explores) {
            Some(generator) => inputs = generator.batch(size, &mut self.random),
            None => {
                for _ in 0..size {
                    inputs
                        .extend(Some(self.explorer.draw()?).filter(|drawn| drawn.is_defined).map(|drawn| drawn.input));
                }
            }
        }
        // Memory that is promised not to change must not be written.
        let all = reached(self.function);
        let insts = || all.iter().flat_map(|it| &it.body);
        if insts().any(|inst| inst.op == Op::Call)
            && insts().all(|inst| !inst.claims.iter().any(|it| it.is_about_change()))
        {
            for input in inputs.iter_mut().skip(1).step_by(3) {
                input.add_globals(&[self.function]);
                *input = oracle.with_writing_callees(input, self.random.word());
            }
        }
        Ok(inputs)
    }
}
