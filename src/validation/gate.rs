//! What makes a run of `validate` pass.

use crate::flags::skippable;
use crate::report::{Status, inform};
use crate::summary::{Summaries, Summary};
use laneproof_campaign::VerdictKind;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Gate")]
pub struct Gate {
    /// Exit with 0 only if every check has this verdict
    #[arg(long, value_name = "VERDICT", value_parser = crate::flags::expected_verdict())]
    pub expect: Option<VerdictKind>,
    /// Do not fail on the failures that this file lists: by lines of an earlier output, or by the ids of `triage`
    #[arg(long, value_name = "FILE", conflicts_with = "expect")]
    pub known: Option<PathBuf>,
    /// Do not fail on failures of these classes, or on latent ones
    #[arg(long, value_name = "CLASS", value_delimiter = ',', value_parser = skippable(), conflicts_with = "expect")]
    pub skip: Vec<String>,
    /// Let `unknown` and `unsupported` pass, as long as this share of the functions has an answer
    #[arg(long, value_name = "PERCENT", value_parser = percent, conflicts_with = "expect")]
    answered: Option<f64>,
    #[command(flatten)]
    pub summaries: Summaries,
}

fn percent(text: &str) -> Result<f64, String> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or_else(|| "expected a number from 0 to 100".into())
}

impl Gate {
    /// The status of a run whose verdicts alone give `status`.
    pub fn judge(&self, status: Status, summary: &Summary) -> Status {
        let Some(floor) = self.answered else { return status };
        let share = summary.answered();
        if share >= floor {
            return if status == Status::Undecided { Status::Success } else { status };
        }
        inform(&format!(
            "only {:.1}% of the functions have an answer, and {floor}% must",
            (share * 10.0).floor() / 10.0
        ));
        status.max(Status::Undecided)
    }
}
