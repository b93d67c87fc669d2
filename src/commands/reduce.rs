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
        let replay = triage.replay(&self.file).map_err(|error| error.to_string())?;
        let wanted = self.function.as_deref().map(crate::source::function_name);
        let is_wanted = |name: &str| wanted.is_none_or(|wanted| wanted == name);
        let Some(failing) = replay.failures.iter().find(|failing| is_wanted(&failing.name)) else {
            if let Some((name, reason)) = replay.undecided.iter().find(|(name, _)| is_wanted(name)) {
                report::inform(&format!("{file}: @{name}: {reason}"));
                return Ok(Status::Undecided);
            }
            let reason = replay.skipped.filter(|_| replay.undecided.is_empty()).map(|skipped| skipped.reason);
            return Err(format!("{file}: {}", reason.as_deref().unwrap_or("no function of that name fails")));
        };
        let reduced = triage.reduce(failing).map_err(|error| error.to_string())?;
        let (finding, sizes) = (&reduced.finding, [failing.instructions(), reduced.instructions()]);
        report::print(&match self.replaying.running.format {
            Format::Json => {
                let verdict = finding.verdict().name();
                let object = json!({
                    "file": file.to_string(), "name": failing.name, "target": Some(&finding.target).filter(|it| !it.is_empty()),
                    "verdict": verdict, "seconds": start.elapsed().as_secs_f64(), "class": finding.class,
                    "latent": finding.latent,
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
