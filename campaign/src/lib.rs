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

mod backend;
mod bisect;
mod check;
mod compiler;
mod error;
mod finding;
mod fuzz;
mod listed;
mod native;
mod opcodes;
mod process;
mod source;
mod storage;
mod verdict_kind;

pub use bisect::bisect;
pub use check::{Batch, Checked, Checker, Failure, Settings, Step, Symptom, Verdict, classes, transfer_input};
pub use check::{SourceBatch, SourceFile};
pub use compiler::{Compiler, Crash, FrontEnd, Limits, Printed, Tool};
pub use error::{At, Error, Result};
pub use finding::{Finding, LATENT, MACHINE_CODE, comment, comment_field, shell_words};
pub use fuzz::{Campaign, Combined, Compiled, Counts, Event, Paced, Subject, Tried, finding_files};
pub use opcodes::opcode;
pub use source::{Language, file_bytes, read_module};
pub use storage::{is_locked_by_another, replace_file};
pub use verdict_kind::VerdictKind;
