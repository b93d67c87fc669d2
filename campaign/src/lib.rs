//! Real compilers under test.
//!
//! A [`Checker`] hands a file to `opt` or `llc`, and proves or runs what comes back. A [`Campaign`] does so for
//! generated functions, and keeps each [`Finding`] in a folder.
//!
//! ```
//! use laneproof_campaign::{Checker, Compiler, Limits, Settings, Verdict};
//!
//! let compiler = Compiler::new(&["opt-22".into(), "-passes=instcombine".into()], Limits::default())?;
//! let checker = Checker::new(compiler, Settings::default());
//! let batch = checker.compile("define i8 @f(i8 %x) {\n %r = mul i8 %x, 4\n ret i8 %r\n}")?;
//! assert!(matches!(batch.check(0, &[])?.worst().verdict, Verdict::Proved));
//! # Ok::<(), laneproof_campaign::Error>(())
//! ```

mod check;
mod compiler;
mod error;
mod finding;
mod fuzz;
mod native;
mod process;
mod reduce;
mod source;
mod triage;

pub use check::{Batch, Checked, Checker, Failure, Settings, Step, Verdict, classes};
pub use compiler::{Compiler, Crash, Limits, Tool};
pub use error::{Error, Result};
pub use finding::{Finding, LATENT, shell_words};
pub use fuzz::{Campaign, Combined, Compiled, Counts, Event, Subject, Tried, finding_files};
pub use source::Language;
pub use triage::{
    Failing, Files, Group, Known, Release, Replay, Report, Reports, Skipped, Standing, Traced, Triage, VerifyPage,
};
