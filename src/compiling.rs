//! The flags that name the compiler under test.

use crate::flags::{Reading, Running, seconds};
use laneproof_campaign::{Checker, Compiler, Limits, Settings};
use std::num::NonZeroUsize;
use std::time::Duration;

#[derive(clap::Args)]
#[command(next_help_heading = "Compiler")]
pub struct Compiling {
    /// Check only what differs from this one's output, and fail only on what it gets right: a program, flags, or both
    #[arg(long, value_name = "OLD_COMPILER", requires = "compiler", allow_hyphen_values = true)]
    pub baseline: Option<String>,
    /// How many inputs machine code runs on [default: 250000, and up to 64 in a campaign]
    #[arg(long, value_name = "N", requires = "compiler")]
    pub inputs: Option<NonZeroUsize>,
    /// After this long on one function the compiler has hung [default: --timeout, and at least 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "compiler")]
    pub compiler_timeout: Option<Duration>,
    /// The memory that the compiler may use; 0 for no limit, which a sanitizer build needs
    #[arg(long, value_name = "MB", default_value = "4096")]
    pub compiler_memory: u64,
    /// opt or llc, and its flags
    #[arg(last = true, value_name = "COMPILER")]
    pub compiler: Vec<String>,
}

impl Compiling {
    pub fn settings(&self, mut settings: Settings, reading: &Reading, running: &Running) -> Result<Settings, String> {
        let given = running.budget()?;
        (settings.budget.timeout, settings.budget.dump_smt) = (given.timeout, given.dump_smt);
        settings.options = reading.options(None);
        settings.inputs = self.inputs.map_or(settings.inputs, NonZeroUsize::get);
        settings.patience = settings.patience.filter(|_| self.inputs.is_none());
        Ok(settings)
    }

    pub fn limits(&self, running: &Running) -> Limits {
        let mut limits = Limits::default();
        limits.time = self.compiler_timeout.unwrap_or(running.timeout.max(Duration::from_secs(5)));
        limits.memory_bytes = (self.compiler_memory > 0).then(|| self.compiler_memory.saturating_mul(1 << 20));
        limits
    }

    /// A checker with `settings`, as the flags change them.
    pub fn checker(&self, settings: Settings, reading: &Reading, running: &Running) -> Result<Checker, String> {
        reading.leave_target_to_compiler()?;
        let (settings, command) = (self.settings(settings, reading, running)?, crate::lit::pasted(&self.compiler)?);
        checker(&command, self.baseline.as_deref(), settings, self.limits(running))
    }
}

pub fn checker(
    command: &[String],
    baseline: Option<&str>,
    settings: Settings,
    limits: Limits,
) -> Result<Checker, String> {
    let checker = Compiler::new(command, limits).map(|compiler| Checker::new(compiler, settings));
    match baseline {
        Some(baseline) => checker.and_then(|checker| checker.with_baseline(baseline)),
        None => checker,
    }
    .map_err(|error| error.to_string())
}
