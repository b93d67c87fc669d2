//! Functions with loops: proved where unrolling ends, and otherwise tested up to a bound.

use super::trials::Trials;
use super::{Check, Found};
use crate::callees::all_run_by;
use crate::{Cause, Reason, Verdict};
use laneproof_interp::engine::{Inputs, Stance, Trouble};
use laneproof_interp::{Contested, Options};
use laneproof_ir::{Exit, Flags, Function, Op, Result};
use laneproof_term::{Term, limit};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

/// How many inputs are compared before a proof is tried.
const FIRST_INPUTS: usize = 12;
/// With more different numbers of iterations than this, unrolling will not end.
const MOST_TRIP_COUNTS: usize = 3;

/// The name of each block that starts a loop, by its function and number.
type Headers = BTreeMap<(String, usize), String>;

/// The loops of the after side, and of its callees but for those that the before side has with as many.
fn loops_to_reach(before: &Function, after: &Function) -> Headers {
    let old = all_run_by(before);
    let is_new = |function: &&Function| {
        function.name == after.name
            || old.get(function.name.as_str()).is_none_or(|it| it.loops().len() != function.loops().len())
    };
    let headers = all_run_by(after).into_values().filter(is_new).flat_map(|function| {
        loop_headers(function).into_iter().map(|it| ((function.name.clone(), it), function.blocks[it].name.clone()))
    });
    headers.collect()
}

/// The first blocks of the loops, but for those behind a branch on a constant.
fn loop_headers(function: &Function) -> BTreeSet<usize> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![0]);
    while let Some(number) = pending.pop() {
        let Some(block) = function.blocks.get(number).filter(|_| reached.insert(number)) else { continue };
        match (&block.exit, block.exit.operand().and_then(|it| it.constant()?.splat_bits())) {
            (Exit::Branch { if_true, if_false, .. }, Some(bit)) => {
                pending.push(*if bit.is_zero() { if_false } else { if_true })
            }
            (exit, _) => pending.extend(exit.targets()),
        }
    }
    function.loops().into_iter().map(|blocks| *blocks.start()).filter(|header| reached.contains(header)).collect()
}

/// A loop that asks to be vectorized lets its sums and products be reordered, with no flag. `None` if none does.
fn with_licence_of_hints(function: &Function, options: &Options) -> Option<Function> {
    let asks = |option: &String| match option.strip_prefix("!\"llvm.loop.vectorize.") {
        Some(rest) if rest.starts_with("enable\"") => rest.ends_with("true"),
        Some(rest) if rest.starts_with("width\"") => !rest.ends_with(" 1") && !rest.ends_with(" 0"),
        _ => false,
    };
    let mut licensed = None;
    for blocks in function.loops() {
        if options.reorders_in_loops || function.blocks[blocks.clone()].iter().flat_map(|it| &it.loop_options).any(asks)
        {
            for index in blocks.flat_map(|block| function.instructions_of(block)) {
                if matches!(function.body[index].op, Op::FAdd | Op::FSub | Op::FMul | Op::FMulAdd) {
                    licensed.get_or_insert_with(|| function.clone()).body[index].flags |= Flags::REASSOC;
                }
            }
        }
    }
    licensed
}

impl Check<'_> {
    pub fn verdict_with_loops(&self, contested: &mut Vec<Contested>) -> Result<Verdict> {
        let licensed = with_licence_of_hints(self.before, self.options);
        let check = Check { before: licensed.as_ref().unwrap_or(self.before), ..*self };
        let (mut trials, mut headers) = (Trials::new(check), loops_to_reach(self.before, self.after));
        let verdict = check.try_and_prove(&mut trials, &mut headers, contested);
        *contested = trials.contested.iter().chain(&*contested).copied().collect::<BTreeSet<_>>().into_iter().collect();
        let missed = headers.iter().find(|(header, _)| !trials.loops.contains(header));
        Ok(verdict?.unwrap_or_else(|| match (trials.objection, missed) {
            (Some(reason), _) => Verdict::Unknown(reason),
            _ if trials.coverage.inputs == 0 && Instant::now() > self.share(0.9, Instant::now()) => {
                Verdict::Unknown(Reason::out_of_time())
            }
            _ if trials.coverage.inputs == 0 => Verdict::Unknown(Reason::new(
                Cause::NoInput,
                format!("no input was found on which the before side ends and is defined, {}", self.limits()),
            )),
            (_, Some((_, name))) => Verdict::Unknown(Reason::new(
                Cause::NoInput,
                format!("no input was found that reaches the after side's loop %{name}"),
            )),
            _ => Verdict::Tested(trials.coverage),
        }))
    }

    /// The moment at which this part of the time from `start` is up.
    fn share(&self, part: f64, start: Instant) -> Instant {
        start + self.solver.deadline.saturating_duration_since(start).mul_f64(part)
    }

    /// A proof or a refutation. Takes the loops that never run out of `headers`.
    fn try_and_prove(
        &self,
        trials: &mut Trials,
        headers: &mut Headers,
        contested: &mut Vec<Contested>,
    ) -> Result<Option<Verdict>> {
        let start = Instant::now();
        let is_started = |trials: &Trials| trials.coverage.inputs >= FIRST_INPUTS || trials.drawn >= 3 * FIRST_INPUTS;
        let soon = self.share(0.1, start);
        let has_some = |trials: &Trials| trials.drawn > 0 && Instant::now() > soon;
        if let Some(refuted) = trials.run(self.share(0.95, start), |trials| is_started(trials) || has_some(trials))? {
            return Ok(Some(refuted));
        }
        let counts: BTreeSet<u32> = trials.sketches.keys().map(|(_, iterations)| *iterations).collect();
        // A proof is some ten times the work of one run.
        let is_affordable =
            trials.coverage.inputs == 0 || start.elapsed() * 10 / (trials.drawn as u32) < self.solver.deadline - start;
        if (counts.len() <= MOST_TRIP_COUNTS || trials.coverage.bound <= 8)
            && is_affordable
            && !trials.coverage.over_reals
        {
            let (solver, mut options) = (self.solver.with_share(2), self.options.clone());
            options.most_open_iterations = options.most_open_iterations.min(trials.coverage.bound + 1);
            let unrolled = || {
                Check { solver: &solver, options: &options, ..*self }.unrolled(
                    trials.coverage.bound,
                    headers,
                    contested,
                )
            };
            if let Ok(verdict @ (Ok(Some(Verdict::Proved | Verdict::Refuted(_))) | Err(_))) =
                limit::until(solver.deadline, unrolled)
            {
                return verdict;
            }
        }
        let enough = self.share(0.6, start);
        let is_covered =
            |trials: &Trials| trials.coverage.inputs > 0 && headers.keys().all(|it| trials.loops.contains(it));
        let is_done = |trials: &Trials| is_covered(trials) && (trials.has_swept() || Instant::now() > enough);
        if let Some(refuted) = trials.run(self.share(0.95, start), is_done)? {
            return Ok(Some(refuted));
        }
        self.with_any_values(trials)
    }

    /// The verdict for all inputs, if no run was seen to go on for longer than unrolling does.
    fn unrolled(&self, seen: u32, headers: &mut Headers, contested: &mut Vec<Contested>) -> Result<Option<Verdict>> {
        let problem = match self.problem(Stance::ForProof, Inputs::All) {
            Err(Trouble::Unsupported(error)) => return Err(error),
            Err(Trouble::TooLarge(_) | Trouble::Unbounded(_)) => return Ok(None),
            Ok(problem) => problem,
        };
        if problem.cuts[1] == Term::FALSE {
            headers.retain(|header, _| problem.traces[1].loops.contains(header));
        }
        if problem.cuts[0] != Term::FALSE && seen > problem.traces[0].iterations {
            return Ok(None);
        }
        self.decide(&problem, contested).map(Some)
    }

    /// Fixes only what steers the loops, once for each way through them, and looks for a failure over all other values.
    fn with_any_values(&self, trials: &Trials) -> Result<Option<Verdict>> {
        let solver = self.solver.with_share(3);
        let check = Check { solver: &solver, ..*self };
        let mut ways: Vec<_> = trials.sketches.iter().filter(|((_, iterations), _)| *iterations > 0).collect();
        ways.dedup_by_key(|((blocks, _), _)| blocks);
        ways.sort_by_key(|((blocks, iterations), _)| (*iterations as usize).div_ceil(blocks.len().max(1)));
        for (_, sketch) in ways {
            let search = || {
                let problem = check.problem(Stance::ForRefutation, Inputs::Like(sketch)).ok()?;
                check.search(&problem, Stance::ForRefutation).ok()
            };
            match limit::until(solver.deadline, search) {
                Ok(Some(Found::Failure(input, mismatch))) => {
                    let verdict = self.refutation(input, mismatch, Stance::ForRefutation)?;
                    return Ok(Some(verdict));
                }
                Ok(_) => {}
                Err(_) => break,
            }
        }
        Ok(None)
    }
}
