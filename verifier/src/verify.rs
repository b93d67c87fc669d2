//! From two functions to a verdict.

use crate::check::Check;
use crate::scalable::verify_each_length;
use crate::smt::Solver;
use crate::{Budget, Cause, Reason, Report, Verdict};
use laneproof_interp::engine::{Stance, judge};
use laneproof_interp::{Contested, Options, Outcome};
use laneproof_ir::Function;
use laneproof_term::limit;
use std::time::{Duration, Instant};

/// Decides whether `after` may replace `before`. Any thread may call this.
pub fn verify(before: &Function, after: &Function, options: &Options, budget: &Budget) -> Report {
    if before.depends_on_vscale() || after.depends_on_vscale() {
        return verify_each_length(before, options, budget, |vscale, budget| {
            Ok(verify_one_length(&before.at_vscale(vscale)?, &after.at_vscale(vscale)?, options, budget))
        });
    }
    verify_one_length(before, after, options, budget)
}

fn verify_one_length(before: &Function, after: &Function, options: &Options, budget: &Budget) -> Report {
    let start = Instant::now();
    let (verdict, mut contested) = verdict_of(before, after, options, budget);
    // Proving again under another reading may take a few times as long, and no more.
    let (patience, end) = (start.elapsed() * 2 + Duration::from_millis(100), budget.timeout);
    let is_moot = |point: &Contested| {
        let timeout = patience.min(end.saturating_sub(start.elapsed()));
        let mut other = options.clone();
        other.other_readings.retain(|own| own != point);
        other.other_readings.extend(Some(point).filter(|point| !options.other_readings.contains(point)));
        match &verdict {
            Verdict::Refuted(found) => {
                matches!(judge(before, after, &found.input, &other, Stance::ForRefutation), Ok(Outcome::Fails(_)))
            }
            Verdict::Proved if budget.tries_other_readings => {
                matches!(verdict_of(before, after, &other, &Budget { timeout, ..budget.clone() }).0, Verdict::Proved)
            }
            _ => false,
        }
    };
    contested.retain(|point| !is_moot(point));
    let mut notes: Vec<String> = contested.iter().map(|point| options.note_on(*point)).collect();
    if matches!(&verdict, Verdict::Refuted(it) if it.input.is_partly_undef()) {
        notes.push("it fails on an input that is partly undef, such as `select undef, a, b`".into());
    }
    notes.extend(laneproof_ir::row::unchecked_note(&[before, after]));
    Report { verdict, notes, contested }
}

/// The verdict, and the contested points that the functions touch.
fn verdict_of(before: &Function, after: &Function, options: &Options, budget: &Budget) -> (Verdict, Vec<Contested>) {
    let deadline = budget.deadline();
    let solver = Solver { deadline, dump: budget.dump_smt.as_deref() };
    let mut contested = Vec::new();
    let check = std::panic::AssertUnwindSafe(|| {
        let check = Check { before, after, options, solver: &solver, is_side_search: false };
        limit::until(deadline, || check.verdict(&mut contested)).unwrap_or(Ok(Verdict::Unknown(Reason::out_of_time())))
    });
    // A fault in one check must not cost the others.
    let checked = std::panic::catch_unwind(check)
        .unwrap_or_else(|_| Ok(Verdict::Unknown(Reason::new(Cause::Fault, "a fault in laneproof"))));
    (checked.unwrap_or_else(Verdict::Unsupported), contested)
}
