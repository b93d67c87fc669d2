//! Shows what both sides do with the simplest input on which one fails to refine the other.

use crate::engine::{Stance, judge};
use crate::eval::Side;
use crate::run::run_side;
use crate::simplify::Simplifier;
use crate::{Input, Mismatch, Options, Outcome, Place, Run};
use laneproof_ir::{Function, Result};
use std::time::{Duration, Instant};

/// Simplifying stops after this many instruction lanes were interpreted, so that a large case stays quick.
const EFFORT: usize = 60_000;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    pub input: Input,
    pub mismatch: Mismatch,
    /// For each lane of each argument: it fails the same way with poison there, so any value will do.
    pub irrelevant: Vec<Vec<bool>>,
    /// The before side, then the after side.
    pub functions: [Function; 2],
    pub runs: [Run; 2],
}

/// The simplest input that is found to fail as `input` does; `None` if `input` is not seen to fail.
pub fn explain(
    before: &Function,
    after: &Function,
    input: &Input,
    options: &Options,
) -> Result<Option<Counterexample>> {
    let (before, after) = (&*input.fixing(before)?, &*input.fixing(after)?);
    for stance in [Stance::ForRefutation, Stance::WithoutRounding] {
        if let Outcome::Fails(mismatch) = judge(before, after, input, options, stance)? {
            let deadline = Instant::now() + Duration::from_secs(60);
            return simplest([before, after], input.clone(), mismatch, options, stance, deadline).map(Some);
        }
    }
    Ok(None)
}

/// Simplifies an input that is known to fail with `mismatch`, until `deadline` at most.
pub fn simplest(
    functions: [&Function; 2],
    mut input: Input,
    mismatch: Mismatch,
    options: &Options,
    stance: Stance,
    deadline: Instant,
) -> Result<Counterexample> {
    input.add_globals(&functions);
    input.vscale = functions[0].vscale;
    let run = |side: Side, input: &Input| {
        run_side(functions[usize::from(side == Side::After)], &functions, side, input, options)
    };
    let lanes = functions.iter().flat_map(|function| function.operands().map(|it| function.type_of(it).lane_count()));
    let laps = if functions[0].blocks.is_empty() { 1 } else { run(Side::Before, &input)?.iterations.max(1) as usize };
    let tries = (EFFORT / (lanes.sum::<usize>() * laps).max(1)).clamp(2, 200);
    let mut simplifier = Simplifier { functions, options, stance, input, mismatch, tries, deadline };
    simplifier.simplify();
    simplifier.tries = tries;
    let irrelevant = simplifier.irrelevant();
    let Simplifier { input, mismatch, .. } = simplifier;
    let runs = [run(Side::Before, &input)?, run(Side::After, &input)?];
    Ok(Counterexample { input, mismatch, irrelevant, functions: functions.map(Function::clone), runs })
}

impl Counterexample {
    /// Where the sides differ, such as `lane 2 of the result`.
    pub fn place(&self) -> String {
        let place = match &self.mismatch.place {
            Place::Line(line) => format!("line {line}"),
            Place::Byte { object, offset } => format!("byte {offset} of @{}", self.input.object_name(*object)),
            Place::Event { number, part } if part.is_empty() => format!("event {number}"),
            Place::Event { number, part } => format!("event {number}, {part}"),
            &Place::Lane { output, lane } => {
                let result = &self.functions[0].results[output];
                let name = result.label().unwrap_or_else(|| "the result".into());
                if self.runs[0].results[output].len() > 1 { format!("lane {lane} of {name}") } else { name }
            }
        };
        self.mismatch.iteration.map_or(place.clone(), |iteration| format!("{place} in iteration {iteration}"))
    }
}
