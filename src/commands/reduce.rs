use super::triage::Replaying;
use crate::Outcome;
use crate::flags::Format;
use crate::report::{self, Status};
use serde_json::json;
use std::path::PathBuf;
use std::time::Instant;

/// Shrink one failing case, and print it as a finding
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laneproof reduce big.ll -- llc-22 -mtriple=amdgcn-- -mcpu=tahiti > small.ll")]
pub struct Args {
    /// A finding, a cargo-fuzz artifact, a .ll or .mir file, or `-` for standard input
    file: PathBuf,
    /// The function to reduce [default: the first that fails]
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    #[command(flatten)]
    replaying: Replaying,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let (start, triage, file) = (Instant::now(), self.replaying.triage(&[])?, self.file.display());
        let failures = match triage.replay(&self.file).map_err(|error| error.to_string())? {
            Ok(failures) => failures,
            Err(skipped) if skipped.status == "undecided" => {
                report::inform(&format!("{file}: {}", skipped.reason));
                return Ok(Status::Undecided);
            }
            Err(skipped) => return Err(format!("{file}: {}", skipped.reason)),
        };
        let wanted = self.function.as_deref().map(|name| name.trim_start_matches('@'));
        let failing = failures.iter().find(|failing| wanted.is_none_or(|name| name == failing.name));
        let failing = failing.ok_or_else(|| format!("{file}: no function of that name fails"))?;
        let reduced = triage.reduce(failing).map_err(|error| error.to_string())?;
        let (finding, sizes) = (&reduced.finding, [failing.instructions(), reduced.instructions()]);
        report::print(&match self.replaying.running.format {
            Format::Json => {
                let verdict = if finding.is_crash() { "crashed" } else { "refuted" };
                let object = json!({
                    "file": file.to_string(), "name": failing.name, "target": Some(&finding.target).filter(|it| !it.is_empty()),
                    "verdict": verdict, "seconds": start.elapsed().as_secs_f64(), "class": finding.class,
                    "instructions_before": sizes[0], "instructions": sizes[1], "notes": reduced.notes, "reduced": finding.to_string(),
                });
                format!("{object}\n")
            }
            _ => finding.to_string(),
        });
        reduced.notes.iter().for_each(|note| report::inform(&format!("note: {note}")));
        if let [Some(before), Some(after)] = sizes {
            report::inform(&format!("{file}: {}: reduced from {before} to {after} instructions", failing.name));
        }
        Ok(Status::Success)
    }
}
