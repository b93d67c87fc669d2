//! From two functions to a verdict.

use crate::prover::{Decision, Prover};
use crate::smt::Solver;
use crate::tail::{self, Heads};
use laneproof_interp::engine::{Problem, REWRITE_FLAGS, Stance, TOO_LARGE, judge};
use laneproof_interp::term::limit;
use laneproof_interp::{Class, Contested, Counterexample, Input, Mismatch, Options, Outcome, Place};
use laneproof_ir::{Bits, Denormals, Error, Format, Function, Lane, Result, Target};
use rustc_hash::FxHashSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// How many ever shorter common tails are tried.
const MOST_TAILS: usize = 6;
/// How long after the time limit a failure that was found in time may still be replayed.
const GRACE: Duration = Duration::from_millis(500);

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Budget {
    pub timeout: Duration,
    /// A folder, which must exist, for the solver's queries.
    pub dump_smt: Option<PathBuf>,
}

impl Budget {
    pub fn new(timeout: Duration) -> Budget {
        Budget { timeout, dump_smt: None }
    }

    pub(crate) fn deadline(&self) -> Instant {
        Instant::now() + self.timeout.min(Duration::from_secs(1 << 30))
    }
}

impl Default for Budget {
    fn default() -> Budget {
        Budget::new(Duration::from_secs(10))
    }
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Proved,
    Refuted(Box<Counterexample>),
    Unknown(String),
    /// An error of the kind `Invalid` means that the target lacks one of the operations.
    Unsupported(Error),
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    pub verdict: Verdict,
    /// What the verdict assumes.
    pub notes: Vec<String>,
    /// The contested points that the functions touch.
    pub contested: Vec<Contested>,
}

/// Decides whether `after` may replace `before`. Any thread may call this.
pub fn verify(before: &Function, after: &Function, options: &Options, budget: &Budget) -> Report {
    let deadline = budget.deadline();
    let solver = Solver { deadline, dump: budget.dump_smt.as_deref() };
    let mut contested = Vec::new();
    let check = std::panic::AssertUnwindSafe(|| {
        let check = Check { before, after, options, solver: &solver, is_head: false };
        limit::until(deadline, || check.verdict(&mut contested)).unwrap_or(Ok(Verdict::Unknown(OUT_OF_TIME.into())))
    });
    // A fault in one check must not cost the others.
    let checked =
        std::panic::catch_unwind(check).unwrap_or_else(|_| Ok(Verdict::Unknown("a fault in laneproof".into())));
    let verdict = checked.unwrap_or_else(Verdict::Unsupported);
    let mut notes: Vec<String> = contested.iter().map(|point| options.note_on(*point)).collect();
    if matches!(&verdict, Verdict::Refuted(it) if it.input.is_partly_undef()) {
        notes.push("it fails on an input that is partly undef, such as `select undef, a, b`".into());
    }
    Report { verdict, notes, contested }
}

enum Found {
    Nothing,
    Failure(Input, Mismatch),
    Unknown(String),
}

struct Check<'a> {
    before: &'a Function,
    after: &'a Function,
    options: &'a Options,
    solver: &'a Solver<'a>,
    /// The functions are what is left of two others without their common tail.
    is_head: bool,
}

impl Check<'_> {
    /// A failure on a partly undef input is reported only if no plainer one is found.
    fn verdict(&self, contested: &mut Vec<Contested>) -> Result<Verdict> {
        let mut verdict = self.first_verdict(contested)?;
        if let Verdict::Refuted(counterexample) = &mut verdict
            && counterexample.input.is_partly_undef()
        {
            let mut options = self.options.clone();
            options.partly_undef_input = false;
            let solver = self.solver.with_share(2);
            let plainer = || Check { options: &options, solver: &solver, ..*self }.first_verdict(contested);
            if let Ok(plainer @ Ok(Verdict::Refuted(_))) = limit::until(solver.deadline, plainer) {
                return plainer;
            }
            counterexample.mismatch.class = Class::Undef;
        }
        Ok(verdict)
    }

    fn first_verdict(&self, contested: &mut Vec<Contested>) -> Result<Verdict> {
        let problem = match Problem::new(self.before, self.after, self.options, Stance::Wary, None) {
            Err(error) if error.message == TOO_LARGE && self.options.undef_input => {
                return self.without_undef(contested);
            }
            problem => problem?,
        };
        *contested = problem.contested();
        let (doubts, added) = (problem.doubts(), crate::promises::gained(self.before, self.after));
        let input = match self.search(&problem, Stance::Wary)? {
            Found::Nothing => {
                let unjustified = |added| format!("the after side adds `{added}`, which no proof can justify");
                return Ok(added.map(unjustified).map_or(Verdict::Proved, Verdict::Unknown));
            }
            Found::Unknown(reason) => return Ok(Verdict::Unknown(reason)),
            Found::Failure(input, mismatch) if doubts.is_empty() => {
                return self.refutation(input, mismatch, Stance::Wary);
            }
            Found::Failure(input, _) => input,
        };
        let mut found = self.replay(input, Stance::Generous, self.options)?;
        if !matches!(found, Found::Failure(..)) {
            found = self.search(
                &Problem::new(self.before, self.after, self.options, Stance::Generous, None)?,
                Stance::Generous,
            )?;
        }
        if let Found::Failure(input, mismatch) = found {
            return self.refutation(input, mismatch, Stance::Generous);
        }
        for input in self.exact_inputs().filter(|_| doubts.contains(&REWRITE_FLAGS)) {
            if let Outcome::Fails(mismatch) = judge(self.before, self.after, &input, self.options, Stance::ExactOnly)? {
                return self.refutation(input, mismatch, Stance::ExactOnly);
            }
        }
        Ok(Verdict::Unknown(format!("the answer depends on {}", doubts.join(", and on "))))
    }

    /// Each reuse of a value that may be undef copies its terms. Where that gets too much, a counterexample without
    /// undef still counts.
    fn without_undef(&self, contested: &mut Vec<Contested>) -> Result<Verdict> {
        let mut options = self.options.clone();
        options.undef_input = false;
        Ok(match (Check { options: &options, ..*self }).verdict(contested)? {
            Verdict::Proved => {
                Verdict::Unknown(format!("it holds without undef arguments; with them it takes {TOO_LARGE}"))
            }
            verdict => verdict,
        })
    }

    fn search(&self, problem: &Problem, stance: Stance) -> Result<Found> {
        let mut prover = Prover::new(problem, self.solver, self.options.shortcuts);
        let goals = prover.open_goals();
        for input in prover.suspects(&goals) {
            if let Outcome::Fails(mismatch) = judge(self.before, self.after, &input, self.options, stance)? {
                return Ok(Found::Failure(input, mismatch));
            }
        }
        if stance == Stance::Wary
            && !goals.is_empty()
            && self.target_keeps_to_the_language()
            && (self.holds_without_the_common_tail() || self.holds_as_the_target_runs_both())
        {
            return Ok(Found::Nothing);
        }
        match prover.decide(goals) {
            Decision::Holds => Ok(Found::Nothing),
            Decision::Unknown(reason) => Ok(Found::Unknown(reason)),
            Decision::Fails(goal, model) => {
                let value = |term| model.value(&problem.graph, term);
                let input = problem.input(&value, &model.cells);
                let with_sets = problem.with_sets(&input, problem.claim(&goal, &problem.excuses), &value);
                let mut found = self.replay(input.clone(), stance, self.options)?;
                if with_sets != input && !matches!(found, Found::Failure(..)) {
                    found = self.replay(with_sets, stance, self.options)?;
                }
                Ok(match found {
                    Found::Nothing => Found::Unknown(NOT_REPLAYED.into()),
                    found => found,
                })
            }
        }
    }

    /// Whether an instruction on the after side does nothing that it could not do on the before side. If the language
    /// must flush its inputs, a target that does not flush everywhere breaks that.
    fn target_keeps_to_the_language(&self) -> bool {
        let flushes = |format| self.before.mode.denormals(format).input != Denormals::Kept;
        let must_flush = self.options.other_readings.contains(&Contested::InputFlush);
        !(must_flush && Format::ALL.into_iter().any(flushes) && self.is_lowered())
    }

    fn is_lowered(&self) -> bool {
        let has_target = self.options.target.or(Target::implied_by(&[self.before, self.after])).is_some();
        has_target && !self.options.after_is_language
    }

    /// Where the tail hides a difference, the instruction that used the value is kept for the next try.
    fn holds_without_the_common_tail(&self) -> bool {
        if !self.options.shortcuts || self.is_head {
            return false;
        }
        let (solver, mut kept) = (self.solver.with_share(2), FxHashSet::default());
        for _ in 0..MOST_TAILS {
            let Some(Heads { functions: [before, after], users }) = &tail::heads(self.before, self.after, &kept) else {
                return false;
            };
            let check = Check { before, after, solver: &solver, is_head: true, ..*self };
            let problem = Problem::new(before, after, self.options, Stance::Wary, None);
            let found = problem.and_then(|problem| check.search(&problem, Stance::Wary));
            let user = match found {
                Ok(Found::Nothing) => return true,
                Ok(Found::Failure(_, Mismatch { place: Place::Lane { output, .. }, .. })) => users[output],
                _ => None,
            };
            if !user.is_some_and(|user| kept.insert(user)) {
                break;
            }
        }
        false
    }

    /// Where both sides do the same arithmetic, this leaves no FP choice to guess.
    fn holds_as_the_target_runs_both(&self) -> bool {
        let has_floats = self.before.operands().any(|operand| self.before.type_of(operand).format().is_some());
        if !has_floats || !self.is_lowered() || !self.options.shortcuts {
            return false;
        }
        let solver = self.solver.with_share(3);
        Problem::new(self.before, self.after, self.options, Stance::Narrowed, None).is_ok_and(|problem| {
            let mut prover = Prover::new(&problem, &solver, true);
            let goals = prover.open_goals();
            matches!(prover.decide(goals), Decision::Holds)
        })
    }

    /// Decides one input, with the solver if need be.
    fn replay(&self, input: Input, stance: Stance, options: &Options) -> Result<Found> {
        if let Outcome::Fails(mismatch) = judge(self.before, self.after, &input, options, stance)? {
            return Ok(Found::Failure(input, mismatch));
        }
        let problem = Problem::new(self.before, self.after, options, stance, Some(&input))?;
        Ok(match Prover::new(&problem, self.solver, options.shortcuts).decide(problem.goals()) {
            Decision::Holds => Found::Nothing,
            Decision::Unknown(reason) => Found::Unknown(reason),
            Decision::Fails(goal, model) => Found::Failure(input, problem.mismatch(&goal, &model.values)),
        })
    }

    fn refutation(&self, input: Input, mismatch: Mismatch, stance: Stance) -> Result<Verdict> {
        let (deadline, mut plain) = (self.solver.deadline, self.options.clone());
        plain.shortcuts = false;
        let confirm = || {
            let shown = Counterexample::new(self.before, self.after, input, mismatch, self.options, stance, deadline)?;
            let solver = Solver { deadline: deadline + GRACE, ..*self.solver };
            Ok((Check { solver: &solver, ..*self }.replay(shown.input.clone(), stance, &plain)?, shown))
        };
        let Ok(confirmed) = limit::until(deadline + GRACE, confirm) else {
            return Ok(Verdict::Unknown(OUT_OF_TIME.into()));
        };
        let (found, counterexample) = confirmed?;
        Ok(match found {
            Found::Failure(..) => Verdict::Refuted(Box::new(counterexample)),
            Found::Nothing => Verdict::Unknown(NOT_REPLAYED.into()),
            Found::Unknown(reason) => Verdict::Unknown(reason),
        })
    }

    /// Inputs of small powers of two, on which arithmetic is likely to be exact.
    fn exact_inputs(&self) -> impl Iterator<Item = Input> {
        (1..=8).map(|round: usize| {
            let lanes = |(index, param): (usize, &laneproof_ir::Param)| {
                let value = [8.0, 2.0, -4.0, 1.0, 0.5, -16.0, 32.0][(round * (index + 1) + index) % 7];
                let word = |ty: laneproof_ir::Scalar| {
                    ty.format().map_or(u64::from(ty.is_int()) * (round as u64 % 2), |format| format.round(value))
                };
                param.ty.lane_types().into_iter().map(|ty| Lane::Bits(Bits::new(ty.width(), word(ty))).into()).collect()
            };
            Input::new(self.before.params.iter().enumerate().map(lanes).collect(), Vec::new())
        })
    }
}

const OUT_OF_TIME: &str = "out of time";
const NOT_REPLAYED: &str = "a counterexample did not replay, which is a fault in laneproof";
