//! A pair that differs as it is written, where the before side has rewrite flags.

use super::trials::Trials;
use super::{Check, Found};
use crate::Verdict;
use laneproof_interp::engine::{Stance, judge};
use laneproof_interp::{Input, Outcome};
use laneproof_ir::{Bits, Flags, Lane, Param, Result, Scalar};

impl Check<'_> {
    /// `None` if the pair is neither proved, equal over the reals, nor refuted.
    pub fn verdict_with_rewrites(&self) -> Result<Option<Verdict>> {
        for input in self.exact_inputs() {
            if let Outcome::Fails(mismatch) =
                judge(self.before, self.after, &input, self.options, Stance::WithoutRounding)?
            {
                return self.refutation(input, mismatch, Stance::WithoutRounding).map(Some);
            }
        }
        let reorders = self.before.body.iter().any(|inst| inst.flags.contains(Flags::REASSOC));
        let proof = self.found_in(Stance::ForProofWithRewrites, if reorders { 4 } else { 2 })?;
        if matches!(proof, Found::Nothing) {
            return Ok(Some(Verdict::Proved));
        }
        let mut trials = Trials::new(*self);
        if let Some(refuted) = trials.run(self.solver.with_share(3).deadline, Trials::has_swept)? {
            return Ok(Some(refuted));
        }
        let is_equal = trials.objection.is_none() && trials.has_rounded;
        if let Some(refuted) = self.refuted_in(Stance::ForRefutation, if is_equal { 20 } else { 3 })? {
            return Ok(Some(refuted));
        }
        if is_equal {
            return Ok(Some(Verdict::Tested(trials.coverage)));
        }
        let refuted = self.refuted_in(Stance::WithoutRounding, 2)?;
        let reason = if let Found::Unknown(reason) = proof { Some(reason) } else { trials.objection };
        Ok(refuted.or(reason.map(Verdict::Unknown)))
    }

    /// Inputs of small powers of two and zeros, on which arithmetic is likely to be exact, division too.
    fn exact_inputs(&self) -> impl Iterator<Item = Input> {
        (1..=24).map(|round: usize| {
            let lanes = |(index, param): (usize, &Param)| {
                let lane = |(lane, ty): (usize, Scalar)| {
                    let values = [8.0, 2.0, -4.0, 1.0, 0.5, -16.0, 32.0, -0.0, 0.0, -0.0, -1.0];
                    let value = values[(round * (index + 1) + index + 3 * lane) % if round <= 8 { 7 } else { 11 }];
                    let word = ty.format().map_or(u64::from(ty.is_int()) * (round as u64 % 2), |it| it.round(value));
                    Lane::Bits(Bits::new(ty.width(), word)).into()
                };
                param.ty.lane_types().into_iter().enumerate().map(lane).collect()
            };
            Input::new(self.before.params.iter().enumerate().map(lanes).collect(), Vec::new())
        })
    }
}
