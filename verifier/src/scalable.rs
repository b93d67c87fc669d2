//! Functions with scalable vectors: one check for each length, from short to long.

use crate::callees::repeats;
use crate::{Budget, Cause, Coverage, Reason, Report, Verdict};
use laneproof_interp::Options;
use laneproof_ir::{Function, Result, Target, limits};
use std::time::Instant;

/// Where there are too many lengths for a proof, they are tried up to these, and at least two are.
const MOST_TESTED_LANES: usize = 32;
const MOST_TESTED_VSCALE: u32 = 1024;

/// The lengths to try, and whether they are all that `before` allows.
fn lengths(before: &Function, options: &Options) -> (Vec<u32>, bool) {
    let target = options.target.or(Target::implied_by(&[before]));
    let (allowed, lanes) = (before.vscales(target), before.scalable_lanes());
    let most = *before.vscale_range(target).end();
    if most < u32::MAX && lanes.saturating_mul(most as usize) <= limits::LANES / 4 || allowed.len() <= 2 {
        return (allowed, true);
    }
    let is_short = |vscale: &&u32| **vscale <= MOST_TESTED_VSCALE && **vscale as usize * lanes <= MOST_TESTED_LANES;
    (allowed[..allowed.iter().filter(is_short).count().max(2)].to_vec(), false)
}

/// One report of those that `verify` makes for each `vscale`.
pub fn verify_each_length(
    before: &Function,
    options: &Options,
    budget: &Budget,
    verify: impl Fn(u32, &Budget) -> Result<Report>,
) -> Report {
    let ((lengths, are_all), deadline) = (lengths(before, options), budget.deadline());
    let mut all = Report { verdict: Verdict::Proved, notes: Vec::new(), contested: Vec::new() };
    let (mut coverage, mut is_proved, mut open) = (Coverage::default(), are_all, None);
    for (index, vscale) in lengths.iter().copied().enumerate() {
        // A test of loops takes what time it is given.
        let parts = if repeats(before) { (lengths.len() - index).min(3) as u32 } else { 1 };
        let budget = Budget { timeout: deadline.saturating_duration_since(Instant::now()) / parts, ..budget.clone() };
        let report = match verify(vscale, &budget) {
            Ok(report) => report,
            Err(error) => Report { verdict: Verdict::Unsupported(error), notes: Vec::new(), contested: Vec::new() },
        };
        report.notes.into_iter().for_each(|note| add_once(&mut all.notes, note));
        report.contested.into_iter().for_each(|point| add_once(&mut all.contested, point));
        match report.verdict {
            verdict @ Verdict::Refuted(_) => return Report { verdict, ..all },
            Verdict::Proved => coverage.vscale.push(vscale),
            Verdict::Tested(own) => {
                (is_proved, coverage.bound) = (false, coverage.bound.max(own.bound));
                coverage.inputs += own.inputs;
                coverage.over_reals |= own.over_reals;
                coverage.vscale.push(vscale);
            }
            verdict @ (Verdict::Unknown(_) | Verdict::Unsupported(_)) => {
                open = Some((vscale, verdict));
                break;
            }
        }
    }
    let verdict = match open {
        None if lengths.is_empty() => Verdict::Unknown(Reason::open_question("vscale_range holds no power of two")),
        None if is_proved => Verdict::Proved,
        None => Verdict::Tested(coverage),
        Some((_, verdict)) if coverage.vscale.is_empty() => verdict,
        Some((vscale, Verdict::Unknown(reason)))
            if coverage.vscale.len() < 2 || !is_about_size(reason.cause, deadline) =>
        {
            Verdict::Unknown(Reason::new(reason.cause, format!("{reason}, at vscale {vscale}")))
        }
        Some((_, verdict)) if coverage.vscale.len() < 2 => verdict,
        Some(_) => Verdict::Tested(coverage),
    };
    Report { verdict, ..all }
}

/// Any other doubt may be about a failure that only this length has.
fn is_about_size(cause: Cause, deadline: Instant) -> bool {
    match cause {
        Cause::OutOfTime | Cause::TooLarge | Cause::NoInput => true,
        Cause::OpenQuestion | Cause::Fault => Instant::now() >= deadline,
    }
}

fn add_once<T: PartialEq>(all: &mut Vec<T>, item: T) {
    if !all.contains(&item) {
        all.push(item);
    }
}
